#include "runner/cli/views/judgements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "runner/cli/context.hpp"
#include "runner/cli/views/figures.hpp"
#include "runner/cli/views/measurements.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

using Style = report::Span::Style;

// In the order of Outcome.
constexpr std::array kOutcomeNames{"worse",           "better",    "within noise",
                                   "too few samples", "reference", "new",
                                   "removed",         "failed",    "missing metric"};

const char* nameOf(Outcome outcome) {
  return kOutcomeNames.at(static_cast<size_t>(outcome));
}

report::Span verdictOf(Outcome outcome) {
  const bool bad = outcome == Outcome::worse || outcome == Outcome::failed;
  return {nameOf(outcome), bad                          ? Style::worse
                           : outcome == Outcome::better ? Style::better
                                                        : Style::plain};
}

report::Span resultCheckOf(const std::optional<ResultCheck>& check) {
  if (!check) return "";
  if (check->agrees) return "agrees";
  const bool sized = check->relativeError && std::isfinite(*check->relativeError);
  return {sized ? fmt::format("differs (relative error {:.2g})", *check->relativeError) : "differs",
          Style::worse};
}

report::Row judgementRow(const Judgement& judgement) {
  const std::optional<SampleComparison>& samples = judgement.samples;
  const Interval interval = samples ? samples->changeInterval : Interval{};
  return {
      {toString(judgement.subject().id)},
      {report::code(labelOf(judgement.subject()))},
      {formatMedian(judgement.baseSeries)},
      {formatMedian(judgement.headSeries)},
      {samples ? report::formatChange(samples->change) : ""},
      {samples ? report::formatChange(interval.low) + " to " + report::formatChange(interval.high)
               : ""},
      {samples ? fmt::format("{:.2g}", samples->pValue) : ""},
      {verdictOf(judgement.outcome)},
      {resultCheckOf(judgement.result)}};
}

void writeJudgementFields(json::Writer& out, const Judgement& judgement) {
  const auto side = [&](const char* name, const MeasuredConfiguration* measurement,
                        const Series* series) {
    out.key(name);
    if (measurement == nullptr) {
      out.null();
      return;
    }
    out.beginObject().field("id", toString(measurement->id)).field("error", measurement->error);
    if (series != nullptr) {
      out.field("metric", series->metric).field("unit", series->unit);
      writeSummaryFields(out, summarise(series->samples));
    }
    out.endObject();
  };
  out.field("configuration", judgement.subject().configuration);
  out.field("verdict", replaceAll(nameOf(judgement.outcome), " ", "_"));
  side("base", judgement.base, judgement.baseSeries);
  side("head", judgement.head, judgement.headSeries);
  if (judgement.samples) writeChangeFields(out, *judgement.samples);
  if (const auto& result = judgement.result) {
    out.field("results_agree", result->agrees).field("result_error", result->relativeError);
  }
}

}  // namespace

report::Table judgementsTable(const std::vector<Judgement>& judgements) {
  return withoutEmptyColumns(report::tableOf({{"Run"},
                                              {"Configuration"},
                                              {"Base", true},
                                              {"Median", true},
                                              {"Change", true},
                                              {"95% interval", true},
                                              {"p", true},
                                              {"Verdict"},
                                              {"Result"}},
                                             judgements, kAllRows, judgementRow));
}

void addCaveats(report::Section& section, const std::vector<Judgement>& judgements) {
  for (const Judgement& judgement : judgements) {
    const bool baseFailed = judgement.outcome == Outcome::failed && judgement.head->error.empty();
    addProblems(section, baseFailed ? *judgement.base : judgement.subject());
  }
  if (std::ranges::count(judgements, Outcome::tooFewSamples, &Judgement::outcome) > 0) {
    section.blocks.emplace_back(report::Warning{
        {"It takes 4 samples a side to tell a change from noise. With fewer, the gate goes by the "
         "medians alone."}});
  }
}

void writeChangeFields(json::Writer& out, const SampleComparison& samples) {
  out.field("change", samples.change);
  out.field("change_interval",
            std::vector{samples.changeInterval.low, samples.changeInterval.high});
  out.field("p_value", samples.pValue).field("significant", samples.significant());
}

void writeJudgements(json::Writer& out, const std::vector<Judgement>& judgements,
                     std::optional<double> gate) {
  out.objects("comparisons", judgements,
              [&](const Judgement& each) { writeJudgementFields(out, each); });
  out.field("gate", gate).field("gate_failed", gate && !whyGateFails(judgements, *gate).empty());
}

int applyGate(const std::vector<Judgement>& judgements, std::optional<double> gate) {
  const std::string reason = gate ? whyGateFails(judgements, *gate) : "";
  if (reason.empty()) return kExitDone;
  note(fmt::format("\nThe gate of {:g}% failed: {}.", *gate * 100, reason));
  return kExitGateFailed;
}

}  // namespace benchwarmer
