#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/model/metrics.hpp"

namespace benchwarmer::web {

enum class Unit {
  text,
  name,
  commit,
  flag,
  pullRequest,
  integer,
  count,
  difference,
  seconds,
  bytes,
  share,
  change,
  time
};

bool isText(Unit unit);

Unit unitOf(Metric metric);

// A module's figure in the API's lists, which call wall time `seconds`.
std::string_view listKeyOf(Metric metric);

// Whether a run's figure heads its page and has a column. The others are left to charts and the
// API.
bool isHeadline(Metric metric);

std::string formatFigure(Unit unit, std::optional<double> number);

}  // namespace benchwarmer::web
