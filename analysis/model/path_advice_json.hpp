#pragma once

#include <vector>

#include "analysis/model/path_advice.hpp"
#include "analysis/support/json.hpp"

namespace benchwarmer {

// The field `advice` of an object that the caller has begun.
void writeAdvice(json::Writer& out, const std::vector<PathAdvice>& advice);

// From such an object, which may lack the field. Throws InputError.
std::vector<PathAdvice> readAdvice(json::View object);

}  // namespace benchwarmer
