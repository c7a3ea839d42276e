#include "runner/experiments/judgement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/statistics/summary.hpp"

namespace benchwarmer {
namespace {

void weighSamples(Judgement& judgement, const SampleComparison& samples, bool higherIsBetter) {
  const double worsening = higherIsBetter ? -samples.change : samples.change;
  if (samples.significant()) {
    judgement.outcome = worsening > 0 ? Outcome::worse : Outcome::better;
  } else if (samples.shift == Shift::tooFew) {
    judgement.outcome = Outcome::tooFewSamples;
  }
  // With too few samples the median alone decides: a gate that cannot close would be no gate.
  if (judgement.outcome != Outcome::withinNoise) judgement.regression = worsening;
}

std::optional<Outcome> whyIncomparable(const Judgement& pair) {
  if (pair.head == nullptr) return Outcome::removed;
  if (!pair.head->error.empty()) return Outcome::failed;
  if (pair.base == nullptr) return Outcome::added;
  if (!pair.base->error.empty()) return Outcome::failed;
  if (pair.baseSeries == nullptr || pair.headSeries == nullptr ||
      pair.baseSeries->unit != pair.headSeries->unit) {
    return Outcome::missingMetric;
  }
  if (pair.base->id == pair.head->id) return Outcome::reference;
  return std::nullopt;
}

}  // namespace

Judgement judge(const MeasuredConfiguration* base, const MeasuredConfiguration* head,
                const Criteria& criteria) {
  Judgement judgement{base, head};
  const Series* series = findSeries(judgement.subject(), criteria.metric);
  const std::string& metric = series != nullptr ? series->metric : criteria.metric;
  if (base != nullptr) judgement.baseSeries = findSeries(*base, metric);
  if (head != nullptr) judgement.headSeries = series;
  if (const std::optional<Outcome> reason = whyIncomparable(judgement)) {
    judgement.outcome = *reason;
    return judgement;
  }
  const SampleComparison samples = compareSamples(judgement.baseSeries->samples, series->samples);
  judgement.samples = samples;
  weighSamples(judgement, samples, criteria.higherIsBetter);
  if (!base->result.empty() || !head->result.empty()) {
    judgement.result = checkResults(base->result, head->result, criteria.tolerance);
  }
  return judgement;
}

std::vector<Judgement> judgeByConfiguration(const std::vector<MeasuredConfiguration>& base,
                                            const std::vector<MeasuredConfiguration>& head,
                                            const Criteria& criteria) {
  std::map<Configuration, const MeasuredConfiguration*> unmatched;
  for (const MeasuredConfiguration& measurement : base) {
    unmatched[measurement.configuration] = &measurement;
  }
  std::vector<Judgement> judgements;
  for (const MeasuredConfiguration& measurement : head) {
    const auto match = unmatched.extract(measurement.configuration);
    judgements.push_back(judge(match ? match.mapped() : nullptr, &measurement, criteria));
  }
  for (const auto& entry : unmatched) judgements.push_back(judge(entry.second, nullptr, criteria));
  return judgements;
}

std::vector<Judgement> rank(std::vector<const MeasuredConfiguration*> measurements,
                            const MeasuredConfiguration* reference, const Criteria& criteria) {
  std::ranges::stable_sort(measurements, {},
                           [&](const MeasuredConfiguration* measurement) -> double {
                             const Series* series = findSeries(*measurement, criteria.metric);
                             if (series == nullptr || !measurement->error.empty()) return INFINITY;
                             return (criteria.higherIsBetter ? -1 : 1) * median(series->samples);
                           });
  std::vector<Judgement> judgements;
  judgements.reserve(measurements.size());
  for (const MeasuredConfiguration* measurement : measurements) {
    judgements.push_back(
        judge(reference != nullptr ? reference : measurements.front(), measurement, criteria));
  }
  return judgements;
}

std::string whyGateFails(const std::vector<Judgement>& judgements, double gate) {
  bool compared = false;
  for (const Judgement& judgement : judgements) {
    const std::string id = toString(judgement.subject().id);
    if (judgement.outcome == Outcome::failed || judgement.outcome == Outcome::missingMetric) {
      return id + " could not be compared";
    }
    if (judgement.result && !judgement.result->agrees) return id + " gave another result";
    if (judgement.regression > 0 && judgement.regression >= gate) {
      return fmt::format("{} is worse by {:.1f}%", id, judgement.regression * 100);
    }
    compared = compared || judgement.samples;
  }
  return compared ? "" : "there was nothing new to compare";
}

}  // namespace benchwarmer
