#pragma once

#include <vector>

#include "analysis/formats/run_reader.hpp"

namespace benchwarmer::classic {

// One module's `trace.profiler` text as one row a declaration: the seconds of its command, its
// proof, and the checking and compiling of it and its helpers. Throws LimitError past `maxRows`.
std::vector<Declaration> readProfile(const ChunkSource& source, size_t maxRows);

}  // namespace benchwarmer::classic
