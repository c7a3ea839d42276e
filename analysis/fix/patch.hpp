#pragma once

#include <string>
#include <vector>

#include "analysis/fix/edit.hpp"

namespace benchwarmer::fix {

// A unified diff that `git apply` takes in the repository's root. Any of a result's edits can be
// left out.
std::string toPatch(const std::vector<Edit>& edits);

}  // namespace benchwarmer::fix
