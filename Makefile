# The front door. CMake does the building.
BUILD ?= build
TOOLS := $(abspath $(BUILD))/tools
TRAFFIC := $(abspath $(BUILD))/github-traffic
export PATH := $(PATH):$(TOOLS)/bin
export ELAN_BIN ?= $(TOOLS)/debian-elan/usr/bin

configure = cmake -S . -B $(BUILD) -G Ninja -DCMAKE_BUILD_TYPE=Release --log-level=WARNING $(CMAKE_FLAGS)

.PHONY: sanitize build run test lint demo package bench configure-tests lean clean

build:
	@scripts/install-packages.sh build
	@test -f $(BUILD)/build.ninja || $(configure) -DBUILD_TESTING=OFF
	@cmake --build $(BUILD) --parallel $$(nproc) --target benchwarmer benchwarmer-server

run: build
	@$(BUILD)/bin/benchwarmer-server

configure-tests:
	@scripts/install-packages.sh build test
	@$(configure) -DBUILD_TESTING=ON

lean: configure-tests
	@scripts/install-tool.sh lean $(TOOLS)
	@scripts/install-tool.sh debian-elan $(TOOLS)

test: lean
	@cmake --build $(BUILD) --parallel $$(nproc)
	@rm -rf $(TRAFFIC)
	@FAKE_GITHUB_TRAFFIC=$(TRAFFIC) ctest --test-dir $(BUILD) --parallel $$(nproc) --output-on-failure --no-tests=error
	@scripts/node-tool.sh validate $(TRAFFIC)

lint: configure-tests
	@scripts/install-packages.sh lint
	@scripts/install-tool.sh actionlint $(TOOLS)
	@scripts/lint.sh $(BUILD)

demo: lean build
	@cmake --build $(BUILD) --parallel $$(nproc) --target benchwarmer-demo
	@$(BUILD)/bin/benchwarmer-demo $(BUILD)/demo-data

package: build
	@scripts/install-packages.sh package
	@cd $(BUILD) && cpack

# PROJECTS are Lake projects in git to measure on, smallest first. ONLY picks benchmarks by name.
bench: lean build
	@scripts/install-packages.sh bench
	@cmake --build $(BUILD) --parallel $$(nproc) --target benchmarks
	@ONLY='$(ONLY)' tests/benchmarks/all.sh $(abspath $(BUILD))/bin $(PROJECTS)

SANITIZERS ?= address,undefined
sanitize: lean
	@scripts/sanitize.sh $(SANITIZERS) $(BUILD)

clean:
	rm -rf $(BUILD)
