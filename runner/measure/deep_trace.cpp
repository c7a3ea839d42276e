#include "runner/measure/deep_trace.hpp"

#include <fmt/format.h>

#include "analysis/lean/messages.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {

TracedFile traceDeeply(const LeanCall& call, Clock clock, double threshold) {
  const TemporaryDirectory folder;
  const fs::path profile = folder.path() / "profile.json";
  const fs::path ilean = folder.path() / "index.ilean";
  std::vector<std::string> flags = lean::profilerFlags(profile, clock, threshold);
  flags.insert(flags.end(), {"-i", ilean});
  ProcessResult result = runProcess(call.with(flags));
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
  traced.profile = lean::attribute(lean::readProfile(traced.firefoxProfile, clock), readFile(ilean),
                                   readFile(call.source()), call.maxHeartbeats());
  return traced;
}

}  // namespace benchwarmer
