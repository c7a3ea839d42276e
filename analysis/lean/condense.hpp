#pragma once

#include <functional>

#include "analysis/model/evidence.hpp"

namespace benchwarmer::lean {

using IsEdited = std::function<bool(const ConstantCount&)>;

// Drops the steps and counts that no report needs, so that a trace of any module is small enough to
// keep. The counts of constants that the change touched are the last to go.
void condense(DeepTrace& trace, const IsEdited& isEdited);

}  // namespace benchwarmer::lean
