#include "analysis/classic/classic_reader.hpp"

#include <fmt/format.h>

#include <map>

#include "analysis/classic/lakeprof.hpp"
#include "analysis/classic/profile.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/model/bounds.hpp"
#include "analysis/model/normalise.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

constexpr std::string_view kProfileSuffix = ".profile";

class ClassicReader : public RunReader {
 public:
  void readFile(std::string_view path, const ChunkSource& source) override {
    try {
      readKnownFile(split(path, '/'), source);
    } catch (const LimitError& error) {
      throw LimitError(fmt::format("{}: {}", path, error.what()));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", path, error.what()));
    }
  }

  std::optional<Artifact> finish() override {
    if (!log_ && !trace_ && profiles_.empty()) return std::nullopt;
    Run run{.format = RunFormat::classic};
    classic::ModuleBuilds builds = log_.value_or(classic::ModuleBuilds());
    if (trace_) {
      run.recordedLongestPath = trace_->longestPath;
      for (const auto& [name, traced] : trace_->modules) {
        if (!builds[name].seconds) builds[name].seconds = traced.seconds;
      }
    }
    for (const auto& [name, build] : builds) addModule(run, name, build);
    while (!profiles_.empty()) addUnloggedModule(run);
    if (run.modules.empty()) throw InputError("no results: lakeprof's files name no module");
    run.method = 1;
    normalise(run);
    return Artifact{std::move(run)};
  }

 private:
  void readKnownFile(const std::vector<std::string_view>& parts, const ChunkSource& source) {
    std::string_view name = parts.back();
    const bool inProfiles = parts.size() > 1 && parts[parts.size() - 2] == "profiles";
    if (name == "lakeprof.log") {
      log_ = classic::readBuildLog(source);
    } else if (name == "lakeprof.trace_event") {
      trace_ = classic::readBuildTrace(source);
    } else if (inProfiles && name.ends_with(kProfileSuffix) && !name.starts_with('.')) {
      name.remove_suffix(kProfileSuffix.size());
      std::vector<Declaration>& rows = profiles_[toValidUtf8(name)];
      rows = classic::readProfile(source, bounds::kDeclarations - declarations_);
      declarations_ += rows.size();
    }
  }

  void addModule(Run& run, const std::string& name, const classic::ModuleBuild& build) {
    Module& module = run.modules.emplace_back();
    module.name = name;
    const std::string path = lean::relativePathOf(name);
    module.path = path + ".lean";
    module.wallSeconds = build.seconds;
    if (build.failed) {
      module.status = ModuleStatus::failed;
      module.error = build.error;
      run.failure = name + " failed to build";
    }
    if (auto profile = profiles_.extract(replaceAll(path, "/", "__"))) {
      module.declarations = std::move(profile.mapped());
    }
  }

  // Lake says nothing of a module that was up to date, or that nothing imports.
  void addUnloggedModule(Run& run) {
    auto profile = profiles_.extract(profiles_.begin());
    const std::string path = replaceAll(profile.key(), "__", "/");
    run.modules.push_back({.name = lean::moduleNameOf(path),
                           .path = path + ".lean",
                           .declarations = std::move(profile.mapped())});
  }

  std::optional<classic::ModuleBuilds> log_;
  std::optional<classic::BuildTrace> trace_;
  std::map<std::string, std::vector<Declaration>> profiles_;  // By file name: A__B.
  size_t declarations_ = 0;
};

}  // namespace

std::unique_ptr<RunReader> makeClassicReader() {
  return std::make_unique<ClassicReader>();
}

}  // namespace benchwarmer
