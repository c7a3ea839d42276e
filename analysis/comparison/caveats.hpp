#pragma once

#include <string>
#include <vector>

#include "analysis/model/evidence.hpp"

namespace benchwarmer {

// What a reader must know before trusting a comparison of these two runs.
std::vector<std::string> caveatsFor(const Run& base, const Run& head, const Evidence& evidence);

// True if the head's reruns and traces were made against this base.
bool isAgainst(const Evidence& evidence, const Run& base);

}  // namespace benchwarmer
