#include "runner/measure/measure_module.hpp"

#include <fmt/format.h>

#include "analysis/lean/command_text.hpp"
#include "analysis/lean/costs.hpp"
#include "analysis/lean/messages.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/helpers.hpp"
#include "runner/measure/weighing.hpp"
#include "runner/project/products.hpp"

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
  ModuleBuild(const LeanCall& call, const ModulePlace& place)
      : call_(call),
        place_(place),
        olean_(call.valueOf("-o").value()),
        source_(readFile(call.source())),
        module_(outlineOf(call, place)),
        // Options can end up in an .olean file, so this path is the same in every checkout.
        profile_(".lake/benchwarmer/" + hashSource(module_.name) + ".profile") {}

  // One pass is nearly always enough. Where the profiler would change the outcome or miss some of
  // the work, the products come from a plain pass and the profile from one over an altered copy.
  BuiltModule run() {
    std::optional<ProcessResult> built;
    if (!lean::guardsADeclaration(source_)) built = runProfiled(call_);
    const bool profiled = built && built->exitCode == 0;
    if (!built || (!profiled && !built->timedOut)) built = call_.run();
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
    fs::remove(call_.command.directory / profile_);
    return {{module_, digestProducts(olean_, call_.valueOf("-c").value_or(""))}, *built};
  }

 private:
  ProcessResult runProfiled(const LeanCall& call) {
    ProcessResult result = call.run({call.profilerFlags(profile_, Clock::heartbeats)});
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
    const lean::AttributedProfile attributed = lean::attribute(
        lean::readProfile(readFile(call_.command.directory / profile_), Clock::heartbeats),
        references, {source_, compiled, call_.maxHeartbeats()});
    lean::addHeartbeats(module_, attributed);
    lean::markSorries(module_, lean::linesWithSorry(built.out));
    measureLimitsExactly(call_, module_);
    saveUses(place_.olean,
             lean::usesIn(module_, attributed, references, [&](const std::string& name) {
               return fs::exists(place_.library / (lean::relativePathOf(name) + ".olean"));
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
  const ModulePlace& place_;
  std::string olean_;
  std::string source_;
  Module module_;
  std::string profile_;
};

}  // namespace

Module outlineOf(const LeanCall& call, const ModulePlace& place) {
  const std::string source = readFile(call.source());
  lean::Header header = lean::readHeader(source);
  return {.name = moduleNameAt(place.olean, place.library),
          .path = fs::canonical(call.source()).lexically_relative(place.repository),
          .sourceHash = hashSource(source),
          .usesModuleSystem = header.usesModuleSystem,
          .imports = std::move(header.imports),
          .tokens = lean::countTokens(source)};
}

BuiltModule measureModule(const LeanCall& call, const ModulePlace& place) {
  return ModuleBuild(call, place).run();
}

}  // namespace benchwarmer
