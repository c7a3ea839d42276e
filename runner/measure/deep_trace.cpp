#include "runner/measure/deep_trace.hpp"

#include <fmt/format.h>

#include <set>
#include <stdexcept>

#include "analysis/lean/closer_look.hpp"
#include "analysis/lean/costs.hpp"
#include "analysis/lean/counts.hpp"
#include "analysis/lean/messages.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/lean/steps.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/plugins.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

// Trying again in another way would only take as long again.
struct TraceTimedOut : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Tracer {
 public:
  Tracer(const LeanCall& call, const TraceRequest& request)
      : call_(call), request_(request), source_(readFile(call.source())) {}

  TracedFile trace(TraceDepth depth) const {
    std::vector<std::string> flags =
        call_.profilerFlags(profile_, request_.clock, request_.threshold);
    const bool hasSteps = depth == TraceDepth::steps;
    for (std::string& flag : hasSteps ? lean::countingFlags() : lean::tacticFlags()) {
      flags.push_back(std::move(flag));
    }
    if (hasSteps) {
      const fs::path plugin = buildPlugin(call_, lean::kStepsPluginName, lean::stepsPluginSource());
      flags.push_back("--plugin=" + plugin.native());
      // To report its counts, a command waits for its proof, whose seconds would then count twice.
      if (request_.clock == Clock::seconds) flags.emplace_back("-DElab.async=false");
    } else if (source_.find("#guard_msgs") == std::string::npos) {
      // Short terms are quick to print, but would change the messages that a test expects.
      flags.emplace_back("-Dpp.maxSteps=60");
    }
    LeanOptions options{.flags = flags, .lastLine = request_.lastLine, .timeout = request_.timeout};
    if (request_.skipped) {
      std::string& lines = options.environment["BENCHWARMER_SKIP"];
      for (const Declaration* theorem : *request_.skipped) {
        lines += fmt::format("{}\n", theorem->line);
      }
    }
    // A file that reads its neighbours can be compiled only where it stands.
    if (source_.find("include_str") == std::string::npos) {
      return compile(call_.onTolerantCopy(folder_.path()), options, depth);
    }
    options.lastLine = 0;
    options.flags.insert(options.flags.end(), {"-i", ilean_});
    return compile(call_, options, depth);
  }

 private:
  TracedFile compile(const LeanCall& compiled, const LeanOptions& options, TraceDepth depth) const {
    ProcessResult result = compiled.run(options);
    TracedFile traced{.depth = depth,
                      .source = std::string(lean::upToLine(source_, options.lastLine)),
                      .categorySeconds = lean::takeCategorySeconds(result.err),
                      .usage = result.usage};
    const std::string name = call_.source().filename();
    if (result.timedOut) throw TraceTimedOut(fmt::format("tracing {} took too long", name));
    if (result.exitCode != 0) {
      throw std::runtime_error(fmt::format("{} does not compile under the profiler:\n{}{}", name,
                                           lean::readErrors(result.out, name), trim(result.err)));
    }
    const std::string whole = readFile(compiled.source());
    const std::string_view given = lean::upToLine(whole, options.lastLine);
    const std::string profile = readFile(profile_);
    lean::Profile nodes = lean::readProfile(profile, request_.clock);
    lean::placeSteps(nodes, given);
    traced.profile = lean::attribute(std::move(nodes), lean::readIlean(readFile(ilean_)),
                                     {traced.source, given, call_.maxHeartbeats()});
    traced.breakdowns = lean::breakdownsOf(traced.profile);
    lean::addCounts(traced.breakdowns, traced.profile, result.out);
    std::set<std::string_view> skipped;
    for (const Declaration* theorem :
         request_.skipped.value_or(std::vector<const Declaration*>())) {
      skipped.insert(theorem->name);
    }
    std::erase_if(traced.breakdowns,
                  [&](const Breakdown& one) { return skipped.contains(one.declaration); });
    traced.firefoxProfile =
        request_.clock == Clock::seconds ? profile : lean::withHeartbeatsAsMilliseconds(profile);
    return traced;
  }

  const LeanCall& call_;
  const TraceRequest& request_;
  std::string source_;
  TemporaryDirectory folder_;
  fs::path profile_ = folder_.path() / "profile.json";
  fs::path ilean_ = folder_.path() / "index.ilean";
};

}  // namespace

TracedFile traceDeeply(const LeanCall& call, const TraceRequest& request) {
  const Tracer tracer(call, request);
  try {
    if (!request.threshold) return tracer.trace(TraceDepth::steps);
  } catch (const TraceTimedOut&) {
    throw;
  } catch (const std::exception& error) {
    detail(fmt::format("Tracing without our plugin: {}", error.what()));
  }
  return tracer.trace(TraceDepth::activities);
}

}  // namespace benchwarmer
