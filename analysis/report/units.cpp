#include "analysis/report/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/support/text.hpp"

namespace benchwarmer::report {
namespace {

constexpr const char* kUnknown = "–";

std::string threeDigits(double value) {
  const double size = std::abs(value);
  return fmt::format("{:.{}f}", value, size < 9.995 ? 2 : size < 99.95 ? 1 : 0);
}

}  // namespace

std::string formatCount(std::optional<double> count) {
  if (!count) return kUnknown;
  if (*count < 0) return "-" + formatCount(-*count);
  if (*count >= 999.5e6) return threeDigits(*count / 1e9) + " G";
  if (*count >= 1e6) return threeDigits(*count / 1e6) + " M";
  return fmt::to_string(fmt::group_digits(std::llround(*count)));
}

std::string formatSeconds(std::optional<double> seconds) {
  if (!seconds) return kUnknown;
  if (*seconds < 0) return "-" + formatSeconds(-*seconds);
  if (*seconds == 0) return "0s";
  if (*seconds < 0.0009995) return threeDigits(*seconds * 1e6) + " µs";
  if (*seconds < 0.0995) return threeDigits(*seconds * 1e3) + " ms";
  if (*seconds < 59.95) return threeDigits(*seconds) + "s";
  const int64_t whole = std::llround(*seconds);
  if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
  return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

std::string formatBytes(std::optional<double> bytes) {
  if (!bytes) return kUnknown;
  if (*bytes < 0) return "-" + formatBytes(-*bytes);
  if (*bytes >= 999.5e6) return fmt::format("{:.1f} GB", *bytes / 1e9);
  if (*bytes >= 999.5e3) return fmt::format("{:.{}f} MB", *bytes / 1e6, *bytes < 9.95e6 ? 1 : 0);
  return *bytes >= 1e3 ? fmt::format("{:.0f} kB", *bytes / 1e3) : fmt::format("{:.0f} B", *bytes);
}

std::string formatMetric(Metric metric, std::optional<double> value) {
  switch (rowOf(metric).unit) {
    case MetricUnit::seconds:
      return formatSeconds(value);
    case MetricUnit::bytes:
      return formatBytes(value);
    case MetricUnit::count:
      break;
  }
  return formatCount(value);
}

std::string formatWithUnit(Metric metric, double value) {
  const MetricRow& row = rowOf(metric);
  return formatMetric(metric, value) +
         (row.unit == MetricUnit::count ? " " + toLower(row.label) : "");
}

std::string formatShare(double fraction) {
  if (!std::isfinite(fraction)) return kUnknown;
  return fmt::format("{:.{}f}%", fraction * 100, fraction > 0 && fraction < 0.0095 ? 1 : 0);
}

std::string formatChange(double fraction) {
  if (!std::isfinite(fraction)) return kUnknown;
  if (std::abs(fraction) < 0.0005) return "0.0%";
  return fmt::format("{:+.{}f}%", fraction * 100, std::abs(fraction) < 0.0995 ? 1 : 0);
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string shortSha(std::string_view sha) {
  return std::string(sha.substr(0, 7));
}

std::string sparkline(const std::vector<double>& values) {
  constexpr std::array kBars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (values.empty()) return "";
  const auto [low, high] = std::ranges::minmax(values);
  // Without a least range, noise of a hundredth of a percent would fill the whole height.
  const double range = std::max(high - low, std::abs(high) * 0.02);
  std::string line;
  for (const double value : values) {
    line += kBars[range > 0 ? std::lround((value - low) / range * (kBars.size() - 1)) : 0];
  }
  return line;
}

}  // namespace benchwarmer::report
