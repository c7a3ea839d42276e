#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bot/web/charts/axis.hpp"
#include "bot/web/charts/squarify.hpp"
#include "bot/web/data/listing.hpp"

namespace benchwarmer::web {
namespace {

std::vector<double> somePositiveFigures(int largest) {
  const auto figures =
      *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(1, largest)));
  return {figures.begin(), figures.end()};
}

RC_GTEST_PROP(Treemap, BoxesShareOutTheSpaceByWeightWithoutOverlap, ()) {
  constexpr double kSlack = 1e-6;
  const std::vector<double> weights = somePositiveFigures(10'000);
  const std::vector<Box> boxes = squarify(weights, {0, 0, 200, 100});
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (size_t i = 0; i < weights.size(); ++i) {
    const Box& a = boxes.at(i);
    RC_ASSERT(std::abs(a.width * a.height / 20'000 - weights[i] / total) < kSlack);
    RC_ASSERT(a.x + a.width < 200 + kSlack && a.y + a.height < 100 + kSlack);
    RC_ASSERT(std::all_of(boxes.data(), &a, [&](const Box& b) {
      return b.x + b.width < a.x + kSlack || b.y + b.height < a.y + kSlack;
    }));
  }
}

RC_GTEST_PROP(Axis, CoversItsRangeWithAFewTicks, (uint32_t least, uint32_t span)) {
  const double most = static_cast<double>(least) + span;
  const Axis axis = Axis::covering(least, most, 3);
  RC_ASSERT(axis.percentAt(least) > -1 && axis.percentAt(most) < 101);
  RC_ASSERT(axis.ticks().size() <= 8U);
}

RC_GTEST_PROP(Listing, PagesJoinUpToAStableSort, ()) {
  const std::vector<double> figures = somePositiveFigures(8);
  const Listing listing =
      ListingOf<double>({"row", "rows"}, figures)
          .add("cost", "Cost", Unit::count, Shown::always, [](double f) { return f; })
          .sortedBy("cost");
  std::vector<size_t> paged;
  for (size_t page = 1; page <= figures.size() / 7 + 2; ++page) {
    const Selection selection =
        select(listing, {.queries = {{"page", std::to_string(page)}}}, {7, 7});
    paged.insert(paged.end(), selection.rows.begin(), selection.rows.end());
  }
  std::vector<size_t> expected(figures.size());
  std::iota(expected.begin(), expected.end(), 0);
  std::stable_sort(expected.begin(), expected.end(),
                   [&](size_t a, size_t b) { return figures[a] > figures[b]; });
  RC_ASSERT(paged == expected);
}

}  // namespace
}  // namespace benchwarmer::web
