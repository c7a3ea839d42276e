#include "runner/cli/views/measurements.hpp"

#include <fmt/format.h>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "runner/cli/context.hpp"
#include "runner/cli/views/figures.hpp"

namespace benchwarmer {
namespace {

report::Row measurementRow(const MeasuredConfiguration& measurement) {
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
    row.push_back({{"failed", report::Span::Style::worse}});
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

}  // namespace

report::Table metricsTable(const MeasuredConfiguration& measurement) {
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

report::Table measurementsTable(const std::vector<MeasuredConfiguration>& measurements) {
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

void addProblems(report::Section& section, const MeasuredConfiguration& measurement) {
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

report::Document describeHistoryRun(const HistoryRun& run) {
  const MeasuredConfiguration& first = run.measurements.front();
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
  for (const MeasuredConfiguration& measurement : run.measurements) {
    addProblems(section, measurement);
  }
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

void writeHistoryRunFields(json::Writer& out, const HistoryRun& run) {
  out.field("id", toString({run.id})).field("suite", run.suite).field("kind", nameOf(run.kind));
  out.field("started_at", formatTimestamp(run.startedAt));
  writeEnvironmentFields(out.key("environment").beginObject(), run.environment);
  out.endObject().objects(
      "measurements", run.measurements, [&](const MeasuredConfiguration& measurement) {
        writeMeasurementFields(out.field("id", toString(measurement.id)), measurement);
        out.key("summaries").beginObject();
        for (const Series& series : measurement.series) {
          writeSummaryFields(out.key(series.metric).beginObject(), summarise(series.samples));
          out.endObject();
        }
        out.endObject();
      });
}

}  // namespace benchwarmer
