#pragma once

#include <memory>

#include "analysis/formats/run_reader.hpp"

namespace benchwarmer {

// Reads classic Benchwarmer's artifact, as docs/classic-format.md describes it.
std::unique_ptr<RunReader> makeClassicReader();

}  // namespace benchwarmer
