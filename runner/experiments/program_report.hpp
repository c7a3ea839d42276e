#pragma once

#include <map>
#include <string>
#include <string_view>

namespace benchwarmer {

struct ReportedMetric {
  double value = 0;
  std::string unit;

  bool operator==(const ReportedMetric&) const = default;
};

// What one execution of a program said of itself, among whatever else it printed:
//
//     {"metric": "parse", "value": 0.12, "unit": "s"}
//     radar::measurement={"metric": "parse", "value": 0.12, "unit": "s"}
//     {"result": [1.5, 2]}
struct ProgramReport {
  static constexpr size_t kMaxMetrics = 1000;
  static constexpr size_t kMaxNameBytes = 500;

  std::map<std::string, ReportedMetric> metrics;  // A repeated name adds up, as in Radar.
  std::string result;                             // The last one, as JSON.
  std::string problem;  // With the first line that was meant for us but cannot be used.

  void readLine(std::string_view line);
};

}  // namespace benchwarmer
