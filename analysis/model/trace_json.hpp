#pragma once

#include <string_view>

#include "analysis/model/evidence.hpp"
#include "analysis/support/json.hpp"

// The JSON form of a deep trace. Writers add fields to an object that the caller has begun.
namespace benchwarmer {

std::string_view nameOf(ConstantRole role);

void writeConstantCount(json::Writer& out, const ConstantCount& constant);
void writeTrace(json::Writer& out, const DeepTrace& trace);
DeepTrace readTrace(json::View object);

}  // namespace benchwarmer
