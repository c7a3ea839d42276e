#include "runner/cli/commands/compare_measurements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/support/error.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/views/figures.hpp"
#include "runner/cli/views/judgements.hpp"
#include "runner/experiments/metric_series.hpp"
#include "runner/experiments/sampling.hpp"

namespace benchwarmer {
namespace {

struct JudgedGroup {
  Configuration shared;
  std::vector<Judgement> judgements;
};

Criteria criteriaFor(const std::vector<MeasuredConfiguration>& measurements,
                     const CompareOptions& options) {
  refuseTargets(options.request.project);
  if (options.request.verdict.gate.budget) {
    throw UsageError("--fail-if-total is for runs of a project; samples have no total");
  }
  Criteria criteria = options.criteria;
  criteria.metric = requireMetric(measurements, criteria.metric);
  return criteria;
}

// Says if the runs were not taken alike, and throws if they were not even measured alike.
std::vector<std::string> environmentCaveats(History& history,
                                            const std::vector<Judgement>& judgements) {
  std::map<int64_t, RunEnvironment> environments;
  std::set<int> methods;
  for (const Judgement& judgement : judgements) {
    for (const MeasuredConfiguration* side : {judgement.base, judgement.head}) {
      if (side == nullptr || environments.contains(side->id.run)) continue;
      const HistoryRun run = history.find(side->id).value();
      environments[run.id] = run.environment;
      if (dependsOnMethod(run.kind, *side)) methods.insert(run.method);
    }
  }
  if (methods.size() > 1) {
    throw InputError("these runs were measured by different methods: measure the older one again");
  }
  std::vector<std::string> caveats;
  const auto check = [&](const char* what, auto fact) {
    const auto differs = [&](const auto& entry) {
      return fact(entry.second) != fact(environments.begin()->second);
    };
    if (std::ranges::any_of(environments, differs)) {
      caveats.push_back(fmt::format("These runs differ in {}.", what));
    }
  };
  check("their CPU", [](const RunEnvironment& each) { return each.machine.cpu; });
  check("the CPUs that they could use", [](const RunEnvironment& each) { return each.affinity; });
  check("priority", [](const RunEnvironment& each) { return each.priority; });
  check("toolchain", [](const RunEnvironment& each) { return each.toolchain; });
  return caveats;
}

int presentJudgements(History& history, const std::string& title,
                      const std::vector<JudgedGroup>& groups, const CompareOptions& options,
                      const GlobalOptions& global) {
  std::vector<Judgement> all;
  for (const JudgedGroup& group : groups) {
    all.insert(all.end(), group.judgements.begin(), group.judgements.end());
  }
  const std::vector<std::string> caveats = environmentCaveats(history, all);
  report::Document document{title};
  for (const JudgedGroup& group : groups) {
    document.sections.push_back({.title = describeConfiguration(group.shared),
                                 .blocks = {judgementsTable(group.judgements)}});
  }
  addCaveats(document.sections.back(), all);
  for (const std::string& caveat : caveats) {
    document.sections.back().blocks.emplace_back(report::Warning{{caveat}});
  }
  const std::optional<double> gate = options.request.verdict.gate.regression;
  appendSummary(options.request.verdict.summaryFile, report::toMarkdown(document));
  if (global.json) {
    printText(resultJson("compare-samples", [&](json::Writer& out) {
      writeJudgements(out.field("caveats", caveats), all, gate);
    }));
  } else {
    printDocument(document);
  }
  const int exitCode = applyGate(all, gate);
  const auto worst = std::ranges::max_element(all, {}, &Judgement::regression);
  suggestNext("trend " + toString(worst->subject().id), "see that configuration's history");
  return exitCode;
}

}  // namespace

int rankSuite(History& history, const CompareOptions& options, const GlobalOptions& global) {
  const ProjectComparisonRequest& request = options.request;
  const Matching matching(options.matches);
  const std::vector<MeasuredConfiguration> measurements = matching.pick(
      parseHistoryId(request.base) ? requireRun(history, request.base).measurements
                                   : history.latestMeasurements(requireSuite(history, request.base),
                                                                History::Failures::included));
  const Criteria criteria = criteriaFor(measurements, options);
  std::vector<MeasuredConfiguration> references;
  if (!request.head.empty()) references = requireRun(history, request.head).measurements;
  if (references.size() > 1) {
    throw UsageError(fmt::format("name one measurement of that run, such as {}.1", request.head));
  }
  const MeasuredConfiguration* reference = references.empty() ? nullptr : references.data();
  if (request.verdict.gate.isSet() && reference == nullptr) {
    throw UsageError("a gate needs something to compare with: add --baseline, or a run");
  }
  std::vector<Configuration> order;
  std::map<Configuration, std::vector<const MeasuredConfiguration*>> members;
  for (const MeasuredConfiguration& measurement : measurements) {
    const Configuration group = matching.groupOf(measurement);
    if (reference != nullptr && group != matching.groupOf(*reference)) continue;
    if (members[group].empty()) order.push_back(group);
    members[group].push_back(&measurement);
  }
  if (order.empty()) throw InputError("no configuration matches " + request.head);
  std::vector<JudgedGroup> groups;
  groups.reserve(order.size());
  for (const Configuration& group : order) {
    groups.push_back({group, rank(members[group], reference, criteria)});
  }
  return presentJudgements(history, request.base + ", best first", groups, options, global);
}

int compareMeasurements(History& history, std::string title,
                        std::vector<MeasuredConfiguration> base,
                        std::vector<MeasuredConfiguration> head, const CompareOptions& options,
                        const GlobalOptions& global) {
  const Matching matching(options.matches);
  head = matching.pick(std::move(head));
  std::erase_if(base, [&](const MeasuredConfiguration& each) { return !matching.admits(each); });
  const Criteria criteria = criteriaFor(head, options);
  const bool onePair = base.size() == 1 && head.size() == 1 && !options.baseline;
  const std::vector<Judgement> judgements =
      onePair ? std::vector{judge(base.data(), head.data(), criteria)}
              : judgeByConfiguration(base, head, criteria);
  if (onePair && labelOf(base.front()) != labelOf(head.front())) {
    title += ", " + labelOf(base.front());
  }
  return presentJudgements(history, title, {{{}, judgements}}, options, global);
}

}  // namespace benchwarmer
