#include <fmt/format.h>

#include <map>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/data/subjects.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/pages.hpp"

namespace benchwarmer::web {
namespace {

const std::map<std::string, Metric> kShortMetricNames = {{"build", Metric::wallSeconds},
                                                         {"path", Metric::longestPathSeconds},
                                                         {"memory", Metric::peakMemoryBytes}};

Metric badgeMetric(const std::string& name, const Figures& totals) {
  if (name.empty()) return totals.heartbeats ? Metric::heartbeats : Metric::wallSeconds;
  std::vector<std::string_view> known;
  for (const MetricRow& row : kMetrics) {
    if (name == known.emplace_back(row.totalKey)) return row.metric;
  }
  for (const auto& [shortName, metric] : kShortMetricNames) {
    if (name == known.emplace_back(shortName)) return metric;
  }
  throw InputError(fmt::format("metric must be one of: {}", fmt::join(known, ", ")));
}

double badgeTextWidth(std::string_view text) {
  return 6.5 * static_cast<double>(text.size()) + 14;
}

}  // namespace

http::Response badge(const Site& site, const http::IncomingRequest& request) {
  const auto latest = site.services.store.history(requestedRepository(site, request).repository, 1);
  const Figures totals = latest.empty() ? Figures() : latest.back().steady;
  const Metric metric = badgeMetric(toLower(request.query("metric")), totals);
  const std::string label = toLower(rowOf(metric).totalLabel);
  const std::string value =
      totals[metric] ? formatFigure(unitOf(metric), totals[metric]) : "no data";
  const double left = badgeTextWidth(label);
  const double right = badgeTextWidth(value);
  const Html image = fill("badge", {{"label", label},
                                    {"value", value},
                                    {"left", left},
                                    {"right", right},
                                    {"width", left + right},
                                    {"labelCentre", left / 2},
                                    {"valueCentre", left + right / 2}});
  return {.contentType = "image/svg+xml", .body = image.markup};
}

}  // namespace benchwarmer::web
