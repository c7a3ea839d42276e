#pragma once

#include <string>
#include <vector>

#include "bot/web/data/unit.hpp"
#include "bot/web/urls.hpp"
#include "bot/web/view/html.hpp"

namespace benchwarmer::web {

// One figure over commits, oldest first.
struct ChartLine {
  struct Point {
    const HistoryPoint* at = nullptr;
    const HistoryPoint* previous = nullptr;  // What a click compares it with; null for the first.
    double value = 0;
  };

  std::string title;
  Unit unit = Unit::count;
  std::vector<Point> points;
};

// With changes of level, toolchain and method marked. A series without points is left out.
Html drawLineCharts(const std::vector<ChartLine>& charts, const RepositoryUrls& urls);

Html drawSparkline(const std::vector<double>& values);

}  // namespace benchwarmer::web
