#include "runner/measure/deep_trace.hpp"

#include <fmt/format.h>

#include "analysis/lean/messages.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {

namespace {

ProcessResult runTraced(const LeanCall& shallow) {
  ProcessResult result = runProcess(shallow.with(lean::tacticFlags()));
  return result.timedOut ? runProcess(shallow.command) : result;
}

}  // namespace

TracedFile traceDeeply(const LeanCall& call, Clock clock, std::optional<double> threshold) {
  const TemporaryDirectory folder;
  const fs::path profile = folder.path() / "profile.json";
  const fs::path ilean = folder.path() / "index.ilean";
  const std::string source = readFile(call.source());
  Command shallow = call.profiled(profile, clock, threshold);
  shallow.arguments.insert(shallow.arguments.end(), {"-i", ilean});
  // Short terms are quick to print, but would change the messages that a test expects.
  if (source.find("#guard_msgs") == std::string::npos) {
    shallow.arguments.emplace_back("-Dpp.maxSteps=60");
  }
  LeanCall compiled{shallow};
  std::optional<ProcessResult> asWritten;
  if (!lean::guardsADeclaration(source)) asWritten = runTraced(compiled);
  const bool needsCopy = !asWritten || (asWritten->exitCode != 0 && !asWritten->timedOut);
  if (needsCopy) compiled = compiled.onTolerantCopy(folder.path());
  ProcessResult result = needsCopy ? runTraced(compiled) : *asWritten;
  TracedFile traced{.categorySeconds = lean::takeCategorySeconds(result.err),
                    .usage = result.usage};
  if (result.exitCode != 0) {
    const std::string name = call.source().filename();
    throw std::runtime_error(
        result.timedOut ? fmt::format("tracing {} took too long", name)
                        : fmt::format("{} does not compile under the profiler:\n{}{}", name,
                                      lean::readErrors(result.out, name), trim(result.err)));
  }
  traced.firefoxProfile = readFile(profile);
  const std::string compiledSource = readFile(compiled.source());
  traced.profile = lean::attribute(lean::readProfile(traced.firefoxProfile, clock),
                                   lean::readIlean(readFile(ilean)),
                                   {source, compiledSource, call.maxHeartbeats()});
  return traced;
}

}  // namespace benchwarmer
