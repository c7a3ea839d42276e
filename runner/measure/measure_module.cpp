#include "runner/measure/measure_module.hpp"

#include <fmt/format.h>

#include "analysis/lean/costs.hpp"
#include "analysis/lean/messages.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/records.hpp"

namespace benchwarmer {
namespace {

void addUsage(Module& module, const Usage& usage) {
  module.wallSeconds = usage.wallSeconds;
  module.cpuSeconds = usage.cpuSeconds;
  module.peakMemoryBytes = usage.peakMemoryBytes;
}

double sizeOfOleans(const std::string& olean) {
  double bytes = 0;
  for (const char* part : {"", ".server", ".private"}) {
    if (fs::exists(olean + part)) bytes += static_cast<double>(fs::file_size(olean + part));
  }
  return bytes;
}

// Fills in the module's figures if Lean succeeds and its profile can be read.
ProcessResult buildProfiled(const LeanCall& call, Module& module) {
  // Options can end up in an .olean file, so this path is the same in every checkout.
  const std::string profile = ".lake/benchwarmer/" + hashSource(module.name) + ".profile";
  ProcessResult result = runProcess(call.with(lean::profilerFlags(profile, Clock::heartbeats, {})));
  if (result.exitCode != 0) return result;
  try {
    lean::Profile nodes = lean::readProfile(readFile(profile), Clock::heartbeats);
    fs::remove(profile);
    const lean::AttributedProfile attributed =
        lean::attribute(std::move(nodes), readFile(call.valueOf("-i").value()),
                        readFile(call.source()), call.maxHeartbeats());
    addUsage(module, result.usage);
    module.categorySeconds = lean::takeCategorySeconds(result.err);
    lean::addHeartbeats(module, attributed);
  } catch (const std::exception& error) {
    module.error = fmt::format("Lean's profile could not be read: {}", error.what());
  }
  return result;
}

// For a module that builds plainly, but is so near a limit that the profiler pushes it over.
void profileWithRoom(const LeanCall& call, Module& module) {
  const TemporaryDirectory folder;
  buildProfiled(call.withRaisedLimits(folder.path()), module);
  if (module.heartbeats) module.status = ModuleStatus::measured;
  for (Declaration& declaration : module.declarations.edit()) {
    declaration.maxHeartbeats /= lean::kLimitRaise;
  }
}

ProcessResult buildPlainly(const LeanCall& call, Module& module) {
  ProcessResult result = runProcess(call.command);
  if (result.exitCode == 0) {
    module.status = ModuleStatus::untraced;
    addUsage(module, result.usage);
    return result;
  }
  module.status = ModuleStatus::failed;
  module.error = lean::readErrors(result.out, module.path);
  if (module.error.empty()) {
    module.error = fmt::format("Lean exited with code {}. {}", result.exitCode,
                               shorten(trim(result.err), 2000));
  }
  return result;
}

}  // namespace

int measureModule(const LeanCall& call, const fs::path& product, const fs::path& repository) {
  const std::string source = readFile(call.source());
  lean::Header header = lean::readHeader(source);
  Module module{.name = lean::moduleNameOf(fs::path(product).replace_extension().native()),
                .path = fs::canonical(call.source()).lexically_relative(repository),
                .sourceHash = hashSource(source),
                .usesModuleSystem = header.usesModuleSystem,
                .imports = std::move(header.imports)};
  ProcessResult result = buildProfiled(call, module);
  if (!module.heartbeats) {
    const bool overLimit = lean::ranOutOfHeartbeats(result.out);
    result = buildPlainly(call, module);
    if (overLimit && result.exitCode == 0) profileWithRoom(call, module);
  }

  const std::string olean = call.valueOf("-o").value();
  if (result.exitCode == 0) module.oleanBytes = sizeOfOleans(olean);
  writeDraft(olean, module);
  fmt::print(stdout, "{}", result.out);
  fmt::print(stderr, "{}", result.err);
  return result.exitCode;
}

}  // namespace benchwarmer
