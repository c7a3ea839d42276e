#include "storage/local_history/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

// Leading zeros are refused, since "0012345" is more likely a commit.
template <typename Number>
bool parseOrdinal(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && number > 0 && text.front() != '0';
}

}  // namespace

std::string_view nameOf(SuiteKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"sweep", "profile", "files", "project"};
  return kNames.at(static_cast<size_t>(kind));
}

std::string toString(HistoryId id) {
  return id.position == 0 ? std::to_string(id.run) : fmt::format("{}.{}", id.run, id.position);
}

std::optional<HistoryId> parseHistoryId(std::string_view text) {
  text = trim(text);
  const size_t dot = text.find('.');
  HistoryId id;
  if (!parseOrdinal(text.substr(0, dot), id.run)) return std::nullopt;
  if (dot != std::string_view::npos && !parseOrdinal(text.substr(dot + 1), id.position)) {
    return std::nullopt;
  }
  return id;
}

const Series* findSeries(const MeasuredConfiguration& measurement, std::string_view metric) {
  for (const Series& series : measurement.series) {
    if (metric.empty() || series.metric == metric) return &series;
  }
  return nullptr;
}

void addSample(MeasuredConfiguration& measurement, const std::string& metric,
               const std::string& unit, std::optional<double> value) {
  if (!value) return;
  const auto found = std::ranges::find(measurement.series, metric, &Series::metric);
  if (found == measurement.series.end()) {
    measurement.series.push_back({metric, unit, {*value}});
  } else {
    found->samples.push_back(*value);
  }
}

void writeEnvironmentFields(json::Writer& out, const RunEnvironment& environment) {
  const Machine& machine = environment.machine;
  out.field("os", machine.os).field("cpu", machine.cpu).field("cores", machine.cores);
  out.field("memory_bytes", machine.memoryBytes).field("gpu", environment.gpu);
  out.field("toolchain", environment.toolchain).field("branch", environment.branch);
  out.field("commit", environment.commit).field("dirty", environment.dirty);
  out.field("priority", environment.priority).field("affinity", environment.affinity);
}

RunEnvironment readEnvironment(json::View object) {
  RunEnvironment environment{
      .machine = {object["os"].string(), object["cpu"].string(),
                  static_cast<int>(object["cores"].integer()), object["memory_bytes"].number()},
      .gpu = object["gpu"].string(),
      .toolchain = object["toolchain"].string(),
      .branch = object["branch"].string(),
      .commit = object["commit"].string(),
      .dirty = object["dirty"].boolean(),
      .priority = static_cast<int>(object["priority"].integer())};
  for (const json::View cpu : object["affinity"].items()) {
    environment.affinity.push_back(static_cast<int>(cpu.integer()));
  }
  return environment;
}

void writeMeasurementFields(json::Writer& out, const MeasuredConfiguration& measurement) {
  out.field("configuration", measurement.configuration).field("command", measurement.command);
  out.objects("metrics", measurement.series, [&](const Series& series) {
    out.field("name", series.metric).field("unit", series.unit).field("samples", series.samples);
  });
  out.key("result").raw(measurement.result.empty() ? "null" : measurement.result);
  out.field("result_varies", measurement.resultVaries).field("error", measurement.error);
}

MeasuredConfiguration readMeasurement(json::View object) {
  MeasuredConfiguration measurement{.configuration = readConfiguration(object["configuration"]),
                                    .result = object["result"] ? object["result"].dump() : "",
                                    .resultVaries = object["result_varies"].boolean(),
                                    .error = object["error"].string()};
  for (const json::View word : object["command"].items()) {
    measurement.command.push_back(word.string());
  }
  for (const json::View metric : object["metrics"].items()) {
    Series series{metric["name"].string(), metric["unit"].string()};
    for (const json::View sample : metric["samples"].items()) {
      series.samples.push_back(sample.number());
    }
    measurement.series.push_back(std::move(series));
  }
  return measurement;
}

Configuration readConfiguration(json::View object) {
  Configuration configuration;
  for (const auto& [name, value] : object.members()) configuration.emplace(name, value.string());
  return configuration;
}

}  // namespace benchwarmer
