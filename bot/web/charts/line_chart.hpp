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
    bool isExact = false;  // Its step from the point before holds no noise.
  };
  // Commits in a row whose build, or whose benchmark, failed.
  struct Failure {
    const HistoryPoint* first = nullptr;
    size_t commits = 1;
    size_t pointsBefore = 0;
  };

  std::string title;
  Unit unit = Unit::count;
  double leastChange = 0;  // A smaller one gets no mark.
  std::vector<Point> points;
  std::vector<Failure> failures;
  bool isCurrent = true;  // Its last point is of the branch's latest commit.
};

// With failures and changes of level, toolchain and method marked. A line without points is left
// out.
Html drawLineCharts(const std::vector<ChartLine>& charts, const RepositoryUrls& urls);

Html drawSparkline(const std::vector<double>& values);

}  // namespace benchwarmer::web
