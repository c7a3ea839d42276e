#include "runner/cli/views/profile.hpp"

#include <fmt/format.h>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/statistics/sample_judge.hpp"
#include "runner/cli/context.hpp"
#include "runner/cli/views/judgements.hpp"
#include "runner/cli/views/measurements.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kFewSamples = 5;
constexpr double kWideInterval = 0.10;  // Of the median.
constexpr double kHighVariation = 0.10;

struct SampleWarning {
  const char* code;
  std::string message;
};

std::vector<double> millisecondsOf(const Sampled& sampled) {
  const Series* series = findSeries(sampled.measurement, kWallTime);
  std::vector<double> samples = series != nullptr ? series->samples : std::vector<double>();
  for (double& sample : samples) sample *= 1000;
  return samples;
}

std::vector<SampleWarning> warningsAbout(const Sampled& sampled) {
  const std::vector<double> samples = millisecondsOf(sampled);
  if (samples.empty()) return {};
  const Summary summary = summarise(samples);
  const double width = (summary.medianInterval.high - summary.medianInterval.low) / summary.median;
  const size_t outliers = findOutliers(samples).size();
  std::vector<SampleWarning> warnings;
  if (!sampled.measurement.error.empty()) {
    warnings.push_back({"partial", "The run stopped early. A sample that failed is counted."});
  }
  if (samples.size() < kFewSamples) {
    warnings.push_back(
        {"few_samples", fmt::format("Only {}: take {} or more to see the noise.",
                                    report::counted(samples.size(), "sample"), kFewSamples)});
  }
  if (width > kWideInterval) {
    warnings.push_back(
        {"wide_interval", fmt::format("The median's interval spans {} of it: raise --repeat.",
                                      report::formatShare(width))});
  }
  if (summary.coefficientOfVariation > kHighVariation) {
    warnings.push_back(
        {"high_variance", fmt::format("Samples vary by {}: `benchwarmer env` may say why.",
                                      report::formatShare(summary.coefficientOfVariation))});
  }
  if (outliers > 0 && samples.size() >= kFewSamples) {
    warnings.push_back({"outliers", fmt::format("{} far from the rest, and kept.",
                                                report::counted(outliers, "outlier"))});
  }
  return warnings;
}

std::optional<SampleComparison> compareCommands(const std::vector<Sampled>& commands) {
  if (commands.size() < 2) return std::nullopt;
  for (const Sampled& sampled : commands) {
    if (!sampled.measurement.error.empty()) return std::nullopt;
  }
  return compareSamples(millisecondsOf(commands[0]), millisecondsOf(commands[1]));
}

report::Section commandSection(const Sampled& sampled, int repeats) {
  const MeasuredConfiguration& measurement = sampled.measurement;
  report::Section section{.title = fmt::format("{} · {} of {}", shellWords(measurement.command),
                                               millisecondsOf(sampled).size(),
                                               report::counted(repeats, "sample"))};
  report::addTable(section, metricsTable(measurement));
  addProblems(section, measurement);
  for (const SampleWarning& warning : warningsAbout(sampled)) {
    section.blocks.emplace_back(report::Warning{{warning.message}});
  }
  return section;
}

std::string verdictOnCommands(const SampleComparison& comparison) {
  const char* verdict = comparison.shift == Shift::tooFew ? "too few samples to tell"
                        : comparison.shift == Shift::rose ? "slower"
                        : comparison.shift == Shift::fell ? "faster"
                                                          : "within noise";
  return fmt::format("{} ({} to {}, p = {:.2g}): {}", report::formatChange(comparison.change),
                     report::formatChange(comparison.changeInterval.low),
                     report::formatChange(comparison.changeInterval.high), comparison.pValue,
                     verdict);
}

void writeSampledFields(json::Writer& out, const Sampled& sampled) {
  const std::vector<double> samples = millisecondsOf(sampled);
  out.field("command", sampled.measurement.command).field("completed_repeats", samples.size());
  out.field("samples_ms", samples).key("summary");
  if (samples.empty()) {
    out.null();
  } else {
    writeSummaryFields(out.beginObject(), summarise(samples), "_ms");
    out.endObject();
  }
  out.objects("warnings", warningsAbout(sampled), [&](const SampleWarning& warning) {
    out.field("code", warning.code).field("message", warning.message);
  });
  out.key("failure");
  if (sampled.measurement.error.empty()) {
    out.null();
  } else {
    out.beginObject().field("phase", sampled.failedInWarmup ? "warmup" : "sample");
    out.field("exit_code", sampled.exitCode)
        .field("message", sampled.measurement.error)
        .endObject();
  }
}

}  // namespace

report::Document describeProfile(const Profile& profile) {
  report::Document document{"Profile"};
  for (const std::string& fact : {profile.name, profile.scenario, profile.environment.toolchain,
                                  profile.storedAs ? "run " + toString(*profile.storedAs) : ""}) {
    if (!fact.empty()) document.title += " · " + fact;
  }
  for (const Sampled& sampled : profile.commands) {
    document.sections.push_back(commandSection(sampled, profile.repeats));
  }
  if (const std::optional<SampleComparison> comparison = compareCommands(profile.commands)) {
    document.sections.push_back({.title = "The second against the first",
                                 .blocks = {report::Paragraph{{verdictOnCommands(*comparison)}}}});
  }
  return document;
}

std::string profileToJson(const Profile& profile) {
  return resultJson("profile", [&](json::Writer& out) {
    out.field("name", profile.name).field("scenario", profile.scenario);
    out.field("toolchain", profile.environment.toolchain);
    out.field("warmup", profile.warmup).field("requested_repeats", profile.repeats);
    if (profile.storedAs) out.field("run", toString(*profile.storedAs));
    writeSampledFields(out, profile.commands.front());
    if (profile.commands.size() > 1) {
      writeSampledFields(out.key("second").beginObject(), profile.commands.back());
      out.endObject();
    }
    if (const std::optional<SampleComparison> comparison = compareCommands(profile.commands)) {
      writeChangeFields(out.key("comparison").beginObject(), *comparison);
      out.endObject();
    }
    writeEnvironmentFields(out.key("environment").beginObject(), profile.environment);
    out.endObject();
  });
}

}  // namespace benchwarmer
