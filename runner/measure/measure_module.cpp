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

// Nothing if the module does not build, or cannot be read, under the profiler.
std::optional<ProcessResult> buildProfiled(const LeanCall& call, std::string_view source,
                                           Module& module) {
  // Options can end up in an .olean file, so this path is the same in every checkout.
  const std::string profile = ".lake/benchwarmer/" + hashSource(module.name) + ".profile";
  ProcessResult result = runProcess(call.with(lean::profilerFlags(profile, Clock::heartbeats, {})));
  if (result.exitCode != 0) return std::nullopt;
  try {
    lean::Profile nodes = lean::readProfile(readFile(profile), Clock::heartbeats);
    fs::remove(profile);
    const lean::AttributedProfile attributed = lean::attribute(
        std::move(nodes), readFile(call.valueOf("-i").value()), source, call.maxHeartbeats());
    addUsage(module, result.usage);
    module.categorySeconds = lean::takeCategorySeconds(result.err);
    lean::addHeartbeats(module, attributed);
  } catch (const std::exception& error) {
    module.error = fmt::format("Lean's profile could not be read: {}", error.what());
    return std::nullopt;
  }
  return result;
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
  std::optional<ProcessResult> result = buildProfiled(call, source, module);
  if (!result) result = buildPlainly(call, module);

  const std::string olean = call.valueOf("-o").value();
  if (result->exitCode == 0) module.oleanBytes = sizeOfOleans(olean);
  writeDraft(olean, module);
  fmt::print(stdout, "{}", result->out);
  fmt::print(stderr, "{}", result->err);
  return result->exitCode;
}

}  // namespace benchwarmer
