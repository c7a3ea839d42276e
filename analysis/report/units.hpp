#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/comparison/comparison.hpp"

// Figures as people read them. A value that was not measured is "–".
namespace benchwarmer::report {

std::string formatCount(std::optional<double> count);      // 41,200 and 5.21 M
std::string formatSeconds(std::optional<double> seconds);  // 12 ms, 8.96s and 55m 51s
std::string formatBytes(std::optional<double> bytes);      // 3.1 GB
std::string formatMetric(Metric metric, std::optional<double> value);
std::string formatWithUnit(Metric metric, double value);   // 41,200 heartbeats
std::string formatShare(double fraction);                  // 82%
std::string formatChange(double fraction);                 // +2.5%
std::string counted(size_t count, std::string_view noun);  // 1 proof, 2 proofs
std::string shortSha(std::string_view sha);
std::string sparkline(const std::vector<double>& values);  // ▁▂▇

}  // namespace benchwarmer::report
