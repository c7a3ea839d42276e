#include "analysis/report/findings.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::report {
namespace {

std::string summariseFindings(const std::vector<Finding>& findings, bool worse) {
  size_t proofs = 0;
  size_t benchmarks = 0;
  size_t hungry = 0;
  std::unordered_set<std::string_view> modules;
  std::unordered_set<std::string_view> modulesWithProofs;
  for (const Finding& finding : findings) {
    if (finding.metric == Metric::peakMemoryBytes) {
      ++hungry;
    } else if (finding.scope == Finding::Scope::benchmark) {
      ++benchmarks;
    } else if (finding.scope == Finding::Scope::module) {
      modules.insert(finding.where.module);
    } else {
      proofs += std::max(finding.affectedDeclarations, 1);
      modulesWithProofs.insert(finding.where.module);
    }
  }
  for (const std::string_view module : modulesWithProofs) modules.erase(module);
  std::vector<std::string> subjects;
  if (proofs > 0) subjects.push_back(counted(proofs, "proof"));
  if (!modules.empty()) subjects.push_back(counted(modules.size(), "module"));
  if (benchmarks > 0) subjects.push_back(counted(benchmarks, "benchmark"));
  std::vector<std::string> clauses;
  if (!subjects.empty()) {
    clauses.push_back(
        fmt::format("{} got {}", fmt::join(subjects, " and "), worse ? "slower" : "faster"));
  }
  if (hungry > 0) {
    clauses.push_back(fmt::format("{} use{} {} memory", counted(hungry, "module"),
                                  hungry == 1 ? "s" : "", worse ? "more" : "less"));
  }
  return fmt::to_string(fmt::join(clauses, "; "));
}

Text subjectOf(const Finding& finding, const Links& links) {
  const Span place = placeOf(finding.where, links);
  switch (finding.scope) {
    case Finding::Scope::module:
      return {place, " (module)"};
    case Finding::Scope::spread:
      return {counted(finding.affectedDeclarations, "proof") + ", after the edit to ", place};
    case Finding::Scope::benchmark:
      return {place, " (benchmark)"};
    case Finding::Scope::declaration:
      break;
  }
  if (!place.url.empty() || finding.where.line == 0) return {place};
  return {place, fmt::format(" ({}:{})", finding.where.path, finding.where.line)};
}

Text explanationOf(const Finding& finding, Metric costMetric) {
  Text text;
  const auto startSentence = [&] {
    if (!text.empty()) text.emplace_back(". ");
  };
  if (!finding.cause.empty()) text = {code(finding.cause), ": " + formatShare(finding.causeShare)};
  if (!finding.afterEditTo.empty()) {
    startSentence();
    text.insert(text.end(), {"After the edit to ", code(finding.afterEditTo)});
  }
  if (finding.limitShare > kWorryingLimitShare) {
    startSentence();
    text.insert(text.end(),
                {finding.limitShare < 1 ? "Now at " + formatShare(finding.limitShare) + " of "
                                        : "Now close to ",
                 code("maxHeartbeats")});
  }
  if (finding.metric != Metric::heartbeats && costMetric == Metric::heartbeats) {
    startSentence();
    text.emplace_back(finding.metric == Metric::peakMemoryBytes ? "Peak memory"
                      : finding.metric == Metric::cpuSeconds    ? "CPU time"
                                                                : "Wall time");
    text.emplace_back(finding.scope == Finding::Scope::benchmark ? " of the best samples"
                                                                 : ", confirmed by reruns");
  }
  return text;
}

// A percentage of next to nothing says nothing.
std::string describeChange(const Finding& finding) {
  constexpr double kLargestUsefulChange = 100;
  if (finding.relativeChange() < kLargestUsefulChange) {
    return formatChange(finding.relativeChange());
  }
  return "+" + formatMetric(finding.metric, finding.head - finding.base);
}

}  // namespace

std::string headlineOf(const Comparison& comparison) {
  switch (comparison.verdict) {
    case Verdict::regressed:
      return "🔴 " + summariseFindings(comparison.regressions, true);
    case Verdict::improved:
      return "🟢 " + summariseFindings(comparison.improvements, false);
    case Verdict::incomplete:
      return comparison.head->failure.empty() ? "🟡 No verdict: the base did not build"
                                              : "🟡 No verdict: the build failed";
    case Verdict::unchanged:
      break;
  }
  return "🟢 Nothing got slower";
}

Table findingsTable(const Comparison& comparison, const std::vector<Finding>& findings,
                    const Options& options) {
  Table table = tableOf(
      {{"Declaration"},
       {"Base", true},
       {options.headLabel, true},
       {"Change", true},
       {"Where it went"}},
      findings, options.maxRows, [&](const Finding& finding) {
        Text explanation = explanationOf(finding, comparison.costMetric);
        if (!options.links.profiles.empty() &&
            hasProfile(*comparison.evidence, finding.moduleToTrace())) {
          if (!explanation.empty()) explanation.emplace_back(" · ");
          explanation.push_back(
              link("profile", options.links.profiles + percentEncode(finding.moduleToTrace())));
        }
        const auto style = finding.head > finding.base ? Span::Style::worse : Span::Style::better;
        return Row{subjectOf(finding, options.links),
                   {formatMetric(finding.metric, finding.base)},
                   {formatMetric(finding.metric, finding.head)},
                   {{describeChange(finding), style}},
                   explanation};
      });
  if (std::ranges::all_of(table.rows, [](const Row& row) { return row.back().empty(); })) {
    table.columns.pop_back();
    for (Row& row : table.rows) row.pop_back();
  }
  return table;
}

std::string describeFinding(const Finding& finding) {
  const bool inHeartbeats = finding.metric == Metric::heartbeats;
  std::string sentence = finding.where.declaration;
  if (finding.scope == Finding::Scope::module) sentence = "The module " + finding.where.module;
  if (finding.scope == Finding::Scope::spread) {
    sentence = fmt::format("After the edit to {}, {}", finding.where.module,
                           counted(finding.affectedDeclarations, "proof"));
  }
  sentence += fmt::format(" went from {} to {}{} ({}).", formatMetric(finding.metric, finding.base),
                          formatMetric(finding.metric, finding.head),
                          inHeartbeats ? " heartbeats" : "", describeChange(finding));
  const Text explanation = explanationOf(finding, Metric::wallSeconds);
  if (explanation.empty()) return sentence;
  sentence += finding.cause.empty() ? " " : " Where it went: ";
  for (const Span& span : explanation) sentence += span.text;
  return sentence + ".";
}

}  // namespace benchwarmer::report
