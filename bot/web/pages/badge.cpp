#include "analysis/support/error.hpp"
#include "bot/web/data/subjects.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/pages.hpp"

namespace benchwarmer::web {
namespace {

struct BadgeFigure {
  const char* label;
  Unit unit;
  std::optional<double> value;
};

BadgeFigure badgeFigure(const std::string& metric, const Totals& totals) {
  if (metric == "heartbeats" || (metric.empty() && totals.heartbeats)) {
    return {"heartbeats", Unit::count, totals.heartbeats};
  }
  if (metric == "build" || metric.empty()) {
    return {"build time", Unit::seconds, totals.wallSeconds};
  }
  if (metric == "path") return {"longest path", Unit::seconds, totals.longestPathSeconds};
  if (metric == "memory") return {"peak memory", Unit::bytes, totals.peakMemoryBytes};
  throw InputError("metric must be heartbeats, build, path or memory");
}

double badgeTextWidth(std::string_view text) {
  return 6.5 * static_cast<double>(text.size()) + 14;
}

}  // namespace

http::Response badge(const Site& site, const http::Request& request) {
  const auto latest = site.services.store.history(requestedRepository(site, request).repository, 1);
  const BadgeFigure figure =
      badgeFigure(request.query("metric"), latest.empty() ? Totals() : latest.back().run.totals);
  const std::string value = figure.value ? formatFigure(figure.unit, figure.value) : "no data";
  const double left = badgeTextWidth(figure.label);
  const double right = badgeTextWidth(value);
  const Html image = fill("badge", {{"label", figure.label},
                                    {"value", value},
                                    {"left", left},
                                    {"right", right},
                                    {"width", left + right},
                                    {"labelCentre", left / 2},
                                    {"valueCentre", left + right / 2}});
  return {.contentType = "image/svg+xml", .body = image.markup};
}

}  // namespace benchwarmer::web
