#pragma once

#include "analysis/model/part.hpp"
#include "runner/project/project.hpp"

namespace benchwarmer {

// Measures the working tree's edited modules and a sample of those downstream, against the build
// that the project has. That build is left as it is.
FirstLook takeFirstLook(const Project& project, bool offline);

// Whether measuring the working tree against `base` would take long enough for one to be of use.
bool firstLookPays(const Project& project, const Run& base);

}  // namespace benchwarmer
