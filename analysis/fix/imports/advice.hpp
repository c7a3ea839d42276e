#pragma once

#include <vector>

#include "analysis/fix/proposal.hpp"
#include "analysis/fix/survey.hpp"
#include "analysis/model/path_advice.hpp"

namespace benchwarmer::fix {

// The best ways to shorten the run's longest path, each judged by itself: the `narrowings` that do,
// and a split of each module on the path of which the next uses only a part. The survey has the
// constants of the modules on that path.
std::vector<PathAdvice> adviseOnPath(const Run& run, const Survey& survey,
                                     const std::vector<Proposal>& narrowings);

}  // namespace benchwarmer::fix
