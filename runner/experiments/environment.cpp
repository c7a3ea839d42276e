#include "runner/experiments/environment.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <system_error>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "runner/project/git.hpp"
#include "runner/system/machine.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

std::string describeGpus() {
  std::vector<std::string> gpus;
  for (const auto& card : listSystemFolder("/proc/driver/nvidia/gpus")) {
    gpus.push_back(readSystemField(card / "information", "Model", ':'));
  }
  for (const auto& node : listSystemFolder("/sys/class/drm")) {
    if (!node.filename().string().starts_with("renderD")) continue;
    const std::string driver = readSystemField(node / "device/uevent", "DRIVER", '=');
    const std::string model = readSystemField(node / "device/uevent", "PCI_ID", '=');
    if (driver != "nvidia") gpus.emplace_back(trim(fmt::format("{} {}", driver, model)));
  }
  return fmt::to_string(fmt::join(gpus, ", "));
}

}  // namespace

RunEnvironment describeEnvironment() {
  const PhaseTimer timer(Phase::environment);
  Run tree;
  describeWorkingTree(".", tree);
  return {.machine = describeMachine(),
          .gpu = describeGpus(),
          .branch = tree.branch,
          .commit = tree.commit,
          .dirty = tree.dirty,
          .priority = getpriority(PRIO_PROCESS, 0),
          .affinity = allowedCpus()};
}

void pinToCpus(std::string_view cpus) {
  const std::vector<int> allowed = allowedCpus();
  const auto usable = [&](std::optional<double> number) {
    if (!number || std::ranges::find(allowed, *number) == allowed.end()) {
      throw InputError(fmt::format("cannot pin to '{}': write 2, 0,2 or 4-7, from the CPUs {}",
                                   cpus, fmt::join(allowed, ",")));
    }
    return static_cast<int>(*number);
  };
  cpu_set_t chosen{};
  for (const std::string_view range : split(cpus, ',')) {
    const size_t dash = range.find('-');
    const int first = usable(parseNumber(trim(range.substr(0, dash))));
    const int last = usable(parseNumber(trim(range.substr(dash + 1))));
    for (int cpu = std::min(first, last); cpu <= std::max(first, last); ++cpu) {
      CPU_SET(usable(cpu), &chosen);
    }
  }
  if (sched_setaffinity(0, sizeof chosen, &chosen) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot pin to those CPUs");
  }
}

void setPriority(int nice) {
  if (setpriority(PRIO_PROCESS, 0, nice) != 0) {
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("cannot take the priority {}", nice));
  }
}

}  // namespace benchwarmer
