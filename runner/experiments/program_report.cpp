#include "runner/experiments/program_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

constexpr std::string_view kRadarPrefix = "radar::measurement=";
constexpr double kLargestMetric = 1e100;  // Its square is still finite.

void addMetric(ProgramReport& report, json::View line) {
  const std::string name = line["metric"].string();
  const ReportedMetric reported{line["value"].number(), line["unit"].stringOr()};
  if (name.empty() || name.size() + reported.unit.size() > ProgramReport::kMaxNameBytes) {
    throw InputError(fmt::format("a name takes 1 to {} bytes", ProgramReport::kMaxNameBytes));
  }
  if (std::abs(reported.value) > kLargestMetric) throw InputError("the value is too large");
  if (report.metrics.size() == ProgramReport::kMaxMetrics && !report.metrics.contains(name)) {
    throw InputError(fmt::format("only {} metrics are kept", ProgramReport::kMaxMetrics));
  }
  const auto [entry, isNew] = report.metrics.emplace(name, reported);
  if (isNew) return;
  if (entry->second.unit != reported.unit) throw InputError("the unit has changed");
  entry->second.value += reported.value;
}

void readReportLine(ProgramReport& report, std::string_view line) {
  const size_t prefix = line.find(kRadarPrefix);
  const bool isRadar = prefix != std::string_view::npos;
  line = trim(isRadar ? line.substr(prefix + kRadarPrefix.size()) : line);
  const auto mentions = [&](const char* key) { return line.find(key) != std::string_view::npos; };
  if (!isRadar && !(mentions("{") && (mentions("\"metric\"") || mentions("\"result\"")))) {
    return;
  }
  try {
    const json::Document object(line);
    if (object["result"]) report.result = object["result"].dump();
    if (isRadar || object["metric"]) addMetric(report, object.root());
  } catch (const InputError& error) {
    if (!report.problem.empty()) return;
    report.problem = fmt::format("`{}`: {}", shorten(line, 100), error.what());
  }
}

}  // namespace

void ProgramReport::readLine(std::string_view line) {
  // A progress bar ends its lines with a bare carriage return.
  for (const std::string_view part : split(line, '\r')) readReportLine(*this, part);
}

}  // namespace benchwarmer
