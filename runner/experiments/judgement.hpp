#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/statistics/sample_judge.hpp"
#include "runner/experiments/results.hpp"
#include "storage/local_history/records.hpp"

// Verdicts on stored measurements. They point into their arguments.
namespace benchwarmer {

struct Criteria {
  std::string metric;  // Empty for the head's main one.
  bool higherIsBetter = false;
  double tolerance = kDefaultResultTolerance;
};

enum class Outcome {
  worse,
  better,
  withinNoise,
  tooFewSamples,
  reference,  // It is what the others are compared with.
  added,
  removed,
  failed,
  missingMetric,
};

struct Judgement {
  const MeasuredConfiguration* base = nullptr;  // Null if it was added.
  const MeasuredConfiguration* head = nullptr;  // Null if it was removed.
  Outcome outcome = Outcome::withinNoise;
  const Series* baseSeries = nullptr;  // Of the metric that was compared, where a side has it.
  const Series* headSeries = nullptr;
  std::optional<SampleComparison> samples;
  double regression = 0;              // The relative worsening that the gate is to weigh.
  std::optional<ResultCheck> result;  // If either gave one.

  const MeasuredConfiguration& subject() const { return head != nullptr ? *head : *base; }
};

Judgement judge(const MeasuredConfiguration* base, const MeasuredConfiguration* head,
                const Criteria& criteria);

// Like with like: the head's configurations in order, then those that only the base has.
std::vector<Judgement> judgeByConfiguration(const std::vector<MeasuredConfiguration>& base,
                                            const std::vector<MeasuredConfiguration>& head,
                                            const Criteria& criteria);

// Best first, each against `reference` or, if that is null, against the best.
std::vector<Judgement> rank(std::vector<const MeasuredConfiguration*> measurements,
                            const MeasuredConfiguration* reference, const Criteria& criteria);

// Empty if it passes. A failure or a differing result never does, nor does comparing nothing.
std::string whyGateFails(const std::vector<Judgement>& judgements, double gate);

}  // namespace benchwarmer
