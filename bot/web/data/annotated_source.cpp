#include "bot/web/data/annotated_source.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "analysis/support/text.hpp"

namespace benchwarmer::web {
namespace {

using StepsByPlace = std::map<std::tuple<size_t, int, std::string_view>, SideCosts>;

void addSide(AnnotatedSource& source, StepsByPlace& steps, const std::vector<Breakdown>& breakdowns,
             int LinePair::*line, double SideCosts::*cost) {
  std::vector<size_t> rowOfLine;
  for (size_t row = 0; row < source.lines.size(); ++row) {
    if (source.lines[row].number.*line > 0) rowOfLine.push_back(row);
  }
  double placed = 0;
  for (const Breakdown& breakdown : breakdowns) {
    for (const TracedStep& step : breakdown.steps) {
      if (step.firstLine < 1 || step.firstLine > std::ssize(rowOfLine)) continue;
      steps[{rowOfLine[step.firstLine - 1], step.column, step.activity}].*cost += step.cost;
      placed += step.cost;
    }
  }
  double total = 0;
  for (const auto& entry : totalsByDeclaration(breakdowns)) total += entry.second;
  source.total.*cost = std::max(total, placed);
  source.onNoLine.*cost = source.total.*cost - placed;
}

}  // namespace

AnnotatedSource annotate(const DeepTrace& trace, bool withBase) {
  const std::vector<std::string_view> head = splitLines(trace.headSource);
  const auto base = withBase ? splitLines(trace.baseSource) : std::vector<std::string_view>();
  AnnotatedSource source;
  for (const LinePair& pair : pairLines(base, head)) {
    source.lines.push_back({pair, pair.head > 0 ? head[pair.head - 1] : base[pair.base - 1]});
  }
  StepsByPlace steps;
  if (withBase) addSide(source, steps, trace.base, &LinePair::base, &SideCosts::base);
  addSide(source, steps, trace.head, &LinePair::head, &SideCosts::head);
  for (const auto& [place, costs] : steps) {
    const auto& [row, column, activity] = place;
    AnnotatedLine& line = source.lines[row];
    line.steps.push_back({activity, costs});
    line.costs.base += costs.base;
    line.costs.head += costs.head;
  }
  for (AnnotatedLine& line : source.lines) {
    std::ranges::stable_sort(line.steps, std::greater(), [](const StepCosts& step) {
      return std::max(step.costs.base, step.costs.head);
    });
  }
  return source;
}

std::vector<const DeepTrace*> tracesWithSource(const Evidence& evidence) {
  std::vector<const DeepTrace*> traces;
  for (const DeepTrace& trace : evidence.traces) {
    if (!trace.headSource.empty()) traces.push_back(&trace);
  }
  std::ranges::stable_sort(traces, {}, &DeepTrace::clock);
  return traces;
}

bool hasTracedSource(const Evidence& evidence, std::string_view module) {
  return std::ranges::any_of(evidence.traces, [&](const DeepTrace& trace) {
    return trace.module == module && !trace.headSource.empty();
  });
}

}  // namespace benchwarmer::web
