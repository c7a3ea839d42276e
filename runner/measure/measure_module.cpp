#include "runner/measure/measure_module.hpp"

#include <fmt/format.h>

#include "analysis/lean/command_text.hpp"
#include "analysis/lean/costs.hpp"
#include "analysis/lean/messages.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/helpers.hpp"
#include "runner/measure/records.hpp"

namespace benchwarmer {
namespace {

double sizeOfOleans(const std::string& olean) {
  double bytes = 0;
  for (const char* part : {"", ".server", ".private"}) {
    if (fs::exists(olean + part)) bytes += static_cast<double>(fs::file_size(olean + part));
  }
  return bytes;
}

std::string describeErrors(const ProcessResult& result, const std::string& path) {
  std::string errors = lean::readErrors(result.out, path);
  if (!errors.empty()) return errors;
  return fmt::format("Lean exited with code {}. {}", result.exitCode,
                     shorten(trim(result.err), 2000));
}

class ModuleBuild {
 public:
  ModuleBuild(const LeanCall& call, const fs::path& library, const fs::path& repository)
      : call_(call),
        library_(library),
        olean_(call.valueOf("-o").value()),
        source_(readFile(call.source())) {
    lean::Header header = lean::readHeader(source_);
    fs::path product = fs::weakly_canonical(olean_).lexically_relative(library);
    module_ = {.name = lean::moduleNameOf(product.replace_extension().native()),
               .path = fs::canonical(call.source()).lexically_relative(repository),
               .sourceHash = hashSource(source_),
               .usesModuleSystem = header.usesModuleSystem,
               .imports = std::move(header.imports),
               .tokens = lean::countTokens(source_)};
    // Options can end up in an .olean file, so this path is the same in every checkout.
    profile_ = ".lake/benchwarmer/" + hashSource(module_.name) + ".profile";
  }

  // One pass is nearly always enough. Where the profiler would change the outcome or miss some of
  // the work, the products come from a plain pass and the profile from one over an altered copy.
  ProcessResult run() {
    std::optional<ProcessResult> built;
    if (!lean::guardsADeclaration(source_)) built = runProfiled(call_);
    const bool profiled = built && built->exitCode == 0;
    if (!profiled) built = runProcess(call_.command);
    if (built->exitCode != 0) {
      module_.status = ModuleStatus::failed;
      module_.error = describeErrors(*built, module_.path);
    } else {
      static_cast<Figures&>(module_) = built->usage.figures();
      module_.oleanBytes = sizeOfOleans(olean_);
      if (profiled) {
        readFigures(*built, source_);
      } else {
        profileCopy(*built);
      }
    }
    fs::remove(profile_);
    writeDraft(olean_, module_);
    return *built;
  }

 private:
  ProcessResult runProfiled(const LeanCall& call) {
    ProcessResult result = runProcess(call.profiled(profile_, Clock::heartbeats));
    module_.categorySeconds = lean::takeCategorySeconds(result.err);
    return result;
  }

  void profileCopy(const ProcessResult& built) {
    const TemporaryDirectory folder;
    const LeanCall copy = call_.onTolerantCopy(folder.path());
    const ProcessResult result = runProfiled(copy);
    if (result.exitCode == 0) return readFigures(built, readFile(copy.source()));
    leaveUntraced("It fails under Lean's profiler: " + describeErrors(result, module_.path));
  }

  void readFigures(const ProcessResult& built, const std::string& compiled) try {
    const std::vector<lean::Reference> references =
        lean::readIlean(readFile(call_.valueOf("-i").value()));
    const lean::AttributedProfile attributed =
        lean::attribute(lean::readProfile(readFile(profile_), Clock::heartbeats), references,
                        {source_, compiled, call_.maxHeartbeats()});
    lean::addHeartbeats(module_, attributed);
    lean::markSorries(module_, lean::linesWithSorry(built.out));
    saveUses(olean_, lean::usesIn(module_, attributed, references, [&](const std::string& name) {
               return fs::exists(library_ / (lean::relativePathOf(name) + ".olean"));
             }));
  } catch (const std::exception& error) {
    leaveUntraced(fmt::format("Lean's profile could not be read: {}", error.what()));
  }

  void leaveUntraced(std::string_view cause) {
    module_.status = ModuleStatus::untraced;
    module_.error = shorten(cause, 2000);
    module_.heartbeats.reset();
    module_.declarations = {};
    module_.linterHeartbeats.clear();
  }

  const LeanCall& call_;
  fs::path library_;
  std::string olean_;
  std::string source_;
  std::string profile_;
  Module module_;
};

}  // namespace

int measureModule(const LeanCall& call, const fs::path& library, const fs::path& repository) {
  const ProcessResult result = ModuleBuild(call, library, repository).run();
  fmt::print(stdout, "{}", result.out);
  fmt::print(stderr, "{}", result.err);
  return result.exitCode;
}

}  // namespace benchwarmer
