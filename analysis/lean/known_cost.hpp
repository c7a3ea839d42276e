#pragma once

#include <optional>
#include <string_view>

#include "analysis/model/run.hpp"

// A tiny file whose cost is known, to find out whether we read a toolchain's profiles rightly.
namespace benchwarmer::lean {

std::string_view sourceOfKnownCost();

// How far the measured file can be believed. Nothing if even its total is wrong.
std::optional<Detail> judgeKnownCost(const Module& measured);

}  // namespace benchwarmer::lean
