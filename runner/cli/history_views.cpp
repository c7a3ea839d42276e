#include "runner/cli/history_views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "runner/cli/context.hpp"
#include "runner/experiments/sampling.hpp"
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
  return {sized ? fmt::format("differs by {:.2g}", *check->relativeError) : "differs",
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
      {judgement.heartbeatChange ? report::formatChange(*judgement.heartbeatChange) : ""},
      {verdictOf(judgement.outcome)},
      {resultCheckOf(judgement.result)}};
}

report::Row measurementRow(const Measurement& measurement) {
  report::Row row{{toString(measurement.id)}, {report::code(labelOf(measurement))}};
  if (measurement.error.empty()) {
    const Series& series = measurement.series.front();
    const Summary summary = summarise(series.samples);
    row.insert(row.end(), {{formatValue(summary.median, series.unit)},
                           {formatInterval(summary.medianInterval, series.unit)},
                           {report::formatShare(summary.coefficientOfVariation)},
                           {std::to_string(summary.count)},
                           {shorten(measurement.result, 40)}});
  } else {
    row.push_back({verdictOf(Outcome::failed)});
  }
  return row;
}

report::Row metricRow(const Series& series) {
  const Summary summary = summarise(series.samples);
  const auto shown = [&](double value) { return report::Text{formatValue(value, series.unit)}; };
  if (summary.count == 1) return {{series.metric}, shown(summary.median)};
  return {{series.metric},
          shown(summary.median),
          {formatInterval(summary.medianInterval, series.unit)},
          shown(summary.mean),
          shown(summary.minimum),
          shown(summary.maximum),
          shown(summary.standardDeviation),
          shown(summary.mad),
          {report::formatShare(summary.coefficientOfVariation)}};
}

void writeJudgementFields(json::Writer& out, const Judgement& judgement) {
  const auto side = [&](const char* name, const Measurement* measurement, const Series* series) {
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
  if (judgement.heartbeatChange) out.field("heartbeat_change", judgement.heartbeatChange);
  if (const auto& result = judgement.result) {
    out.field("results_agree", result->agrees).field("result_error", result->relativeError);
  }
}

}  // namespace

report::Table withoutEmptyColumns(report::Table table) {
  for (report::Row& row : table.rows) row.resize(table.columns.size());
  for (ptrdiff_t column = std::ssize(table.columns) - 1; column >= 0; --column) {
    const auto blank = [column](const report::Row& row) {
      return row[column].empty() || row[column].front().text.empty();
    };
    if (!std::ranges::all_of(table.rows, blank)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (report::Row& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

std::string formatValue(double value, std::string_view unit) {
  if (unit == "s") return report::formatSeconds(value);
  if (unit == "B") return report::formatBytes(value);
  const std::string number =
      std::abs(value) >= 1000 ? report::formatCount(value) : fmt::format("{:.4g}", value);
  return unit.empty() ? number : fmt::format("{} {}", number, unit);
}

std::string formatInterval(Interval interval, std::string_view unit) {
  return formatValue(interval.low, unit) + " to " + formatValue(interval.high, unit);
}

std::string formatMedian(const Series* series) {
  return series != nullptr ? formatValue(median(series->samples), series->unit) : "–";
}

std::string formatMoment(UnixTime time) {
  return formatTimestamp(time).substr(0, 16).replace(10, 1, " ");
}

std::string formatRevision(const RunEnvironment& environment) {
  return std::string(
      trim(fmt::format("{} {}{}", environment.branch, report::shortSha(environment.commit),
                       environment.dirty ? " (dirty)" : "")));
}

std::string labelOf(const Measurement& measurement) {
  if (!measurement.configuration.empty()) return describeConfiguration(measurement.configuration);
  return measurement.command.empty() ? "build" : shorten(shellWords(measurement.command), 60);
}

report::Table metricsTable(const Measurement& measurement) {
  return withoutEmptyColumns(report::tableOf({{"Metric"},
                                              {"Median", true},
                                              {"95% interval", true},
                                              {"Mean", true},
                                              {"Min", true},
                                              {"Max", true},
                                              {"Std dev", true},
                                              {"MAD", true},
                                              {"CV", true}},
                                             measurement.series, kAllRows, metricRow));
}

report::Table judgementsTable(const std::vector<Judgement>& judgements) {
  return withoutEmptyColumns(report::tableOf({{"Run"},
                                              {"Configuration"},
                                              {"Base", true},
                                              {"Median", true},
                                              {"Change", true},
                                              {"95% interval", true},
                                              {"p", true},
                                              {"Heartbeats", true},
                                              {"Verdict"},
                                              {"Result"}},
                                             judgements, kAllRows, judgementRow));
}

report::Table measurementsTable(const std::vector<Measurement>& measurements) {
  return withoutEmptyColumns(report::tableOf({{"Run"},
                                              {"Configuration"},
                                              {"Median", true},
                                              {"95% interval", true},
                                              {"CV", true},
                                              {"Samples", true},
                                              {"Result"}},
                                             measurements, kAllRows, measurementRow));
}

report::Section environmentSection(const RunEnvironment& environment) {
  const Machine& machine = environment.machine;
  report::Table table{{{"Fact"}, {"Value"}}};
  const auto add = [&](const char* fact, const std::string& value) {
    if (!value.empty()) table.rows.push_back({{fact}, {value}});
  };
  add("OS", machine.os);
  add("CPU", machine.cpu + ", " + report::counted(machine.cores, "core"));
  add("Memory", report::formatBytes(machine.memoryBytes));
  add("GPU", environment.gpu);
  add("Toolchain", environment.toolchain);
  add("Git", formatRevision(environment));
  add("Priority", std::to_string(environment.priority));
  add("Affinity", fmt::to_string(fmt::join(environment.affinity, ",")));
  return {.title = "Environment", .blocks = {std::move(table)}};
}

void addProblems(report::Section& section, const Measurement& measurement) {
  const report::Span label = report::code(labelOf(measurement));
  if (measurement.resultVaries) {
    section.blocks.emplace_back(report::Warning{{label, " gave more than one result."}});
  }
  const std::string& error = measurement.error;
  if (error.empty()) return;
  const size_t lineEnd = error.find('\n');
  section.blocks.emplace_back(report::Warning{{label, ": " + error.substr(0, lineEnd)}});
  if (lineEnd != std::string::npos) {
    section.blocks.emplace_back(report::Verbatim{error.substr(lineEnd + 1)});
  }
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

report::Document describeHistoryRun(const HistoryRun& run) {
  const Measurement& first = run.measurements.front();
  const bool single = run.measurements.size() == 1;
  report::Section section;
  if (single) {
    report::Text facts{report::code(labelOf(first))};
    if (!first.configuration.empty() && !first.command.empty()) {
      facts.insert(facts.end(), {" · ", report::code(shellWords(first.command))});
    }
    if (!first.series.empty()) {
      facts.emplace_back(" · " + report::counted(first.series.front().samples.size(), "sample"));
    }
    if (!first.result.empty()) facts.emplace_back(" · result " + shorten(first.result, 200));
    section.blocks.emplace_back(report::Paragraph{std::move(facts)});
    report::addTable(section, metricsTable(first));
  } else {
    report::addTable(section, measurementsTable(run.measurements));
  }
  for (const Measurement& measurement : run.measurements) addProblems(section, measurement);
  return {fmt::format("Run {} of {}, {} UTC", toString(single ? first.id : HistoryId{run.id}),
                      run.suite, formatMoment(run.startedAt)),
          {std::move(section)}};
}

void writeSummaryFields(json::Writer& out, const Summary& summary, const std::string& suffix) {
  out.field("count", summary.count).field("min" + suffix, summary.minimum);
  out.field("median" + suffix, summary.median).field("mean" + suffix, summary.mean);
  out.field("max" + suffix, summary.maximum).field("stddev" + suffix, summary.standardDeviation);
  out.field("mad" + suffix, summary.mad).field("cv", summary.coefficientOfVariation);
  out.field("median_interval" + suffix,
            std::vector{summary.medianInterval.low, summary.medianInterval.high});
}

void writeChangeFields(json::Writer& out, const SampleComparison& samples) {
  out.field("change", samples.change);
  out.field("change_interval",
            std::vector{samples.changeInterval.low, samples.changeInterval.high});
  out.field("p_value", samples.pValue).field("significant", samples.significant());
}

void writeHistoryRunFields(json::Writer& out, const HistoryRun& run) {
  out.field("id", toString({run.id})).field("suite", run.suite).field("kind", nameOf(run.kind));
  out.field("started_at", formatTimestamp(run.startedAt));
  writeEnvironmentFields(out.key("environment").beginObject(), run.environment);
  out.endObject().objects("measurements", run.measurements, [&](const Measurement& measurement) {
    writeMeasurementFields(out.field("id", toString(measurement.id)), measurement);
    out.key("summaries").beginObject();
    for (const Series& series : measurement.series) {
      writeSummaryFields(out.key(series.metric).beginObject(), summarise(series.samples));
      out.endObject();
    }
    out.endObject();
  });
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
