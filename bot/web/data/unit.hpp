#pragma once

#include <optional>
#include <string>

namespace benchwarmer::web {

enum class Unit { text, name, commit, flag, integer, count, seconds, bytes, share, change, time };

bool isText(Unit unit);

std::string formatFigure(Unit unit, std::optional<double> number);

}  // namespace benchwarmer::web
