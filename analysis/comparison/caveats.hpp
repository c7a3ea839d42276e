#pragma once

#include <string>
#include <vector>

#include "analysis/model/run.hpp"

namespace benchwarmer {

// What a reader must know before trusting a comparison of these two runs.
std::vector<std::string> caveatsFor(const Run& base, const Run& head);

// True if the head's reruns and traces were made against this base.
bool hasEvidenceAgainst(const Run& head, const Run& base);

}  // namespace benchwarmer
