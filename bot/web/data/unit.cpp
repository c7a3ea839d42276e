#include "bot/web/data/unit.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/report/units.hpp"
#include "analysis/support/time.hpp"

namespace benchwarmer::web {

bool isText(Unit unit) {
  return unit == Unit::text || unit == Unit::name || unit == Unit::commit;
}

Unit unitOf(Metric metric) {
  const MetricUnit unit = rowOf(metric).unit;
  if (unit == MetricUnit::count) return Unit::count;
  return unit == MetricUnit::seconds ? Unit::seconds : Unit::bytes;
}

std::string_view listKeyOf(Metric metric) {
  const MetricRow& row = rowOf(metric);
  if (metric == Metric::wallSeconds) return "seconds";
  return row.isOfModules() ? row.key : row.totalKey;
}

bool isHeadline(Metric metric) {
  return metric != Metric::cpuSeconds && metric != Metric::oleanBytes;
}

std::string formatFigure(Unit unit, std::optional<double> number) {
  if (!number) return "–";
  switch (unit) {
    case Unit::flag:
      return *number != 0 ? "yes" : "no";
    case Unit::pullRequest:
      return fmt::format("#{:.0f}", *number);
    case Unit::integer:
      return fmt::format("{:.0f}", *number);
    case Unit::difference:
      if (std::abs(*number) < 1) return "0";
      return (*number > 0 ? "+" : "-") + report::formatCount(std::abs(*number));
    case Unit::seconds:
      return report::formatSeconds(number);
    case Unit::bytes:
      return report::formatBytes(number);
    case Unit::share:
      return report::formatShare(*number);
    case Unit::change:
      return report::formatChange(*number);
    case Unit::time:
      return formatDate(static_cast<UnixTime>(*number));
    default:
      return report::formatCount(number);
  }
}

}  // namespace benchwarmer::web
