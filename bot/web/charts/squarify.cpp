#include "bot/web/charts/squarify.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace benchwarmer::web {
namespace {

double sumOfAreas(std::span<const double> areas) {
  return std::accumulate(areas.begin(), areas.end(), 0.0);
}

// Of the boxes that these areas make when laid in one strip along `side`.
double worstAspectRatio(std::span<const double> areas, double side) {
  const double thickness = sumOfAreas(areas) / side;
  const auto [least, most] = std::minmax_element(areas.begin(), areas.end());
  return std::max(thickness * thickness / *least, *most / (thickness * thickness));
}

}  // namespace

std::vector<Box> squarify(const std::vector<double>& weights, Box space) {
  std::vector<double> areas = weights;
  const double scale = space.width * space.height / sumOfAreas(weights);
  for (double& area : areas) area *= scale;

  std::vector<Box> boxes;
  for (std::span<const double> rest = areas; !rest.empty();) {
    const bool upright = space.width >= space.height;
    const double side = std::min(space.width, space.height);
    size_t count = 1;
    while (count < rest.size() && worstAspectRatio(rest.first(count + 1), side) <=
                                      worstAspectRatio(rest.first(count), side)) {
      ++count;
    }
    const double thickness = sumOfAreas(rest.first(count)) / side;
    double offset = 0;
    for (const double area : rest.first(count)) {
      const double length = area / thickness;
      boxes.push_back(upright ? Box{space.x, space.y + offset, thickness, length}
                              : Box{space.x + offset, space.y, length, thickness});
      offset += length;
    }
    (upright ? space.x : space.y) += thickness;
    (upright ? space.width : space.height) -= thickness;
    rest = rest.subspan(count);
  }
  return boxes;
}

}  // namespace benchwarmer::web
