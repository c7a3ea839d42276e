#pragma once

#include <string>
#include <string_view>

#include "analysis/model/run.hpp"

// A module as the index keeps it: compact, exact and quick to read. The status is left out, so that
// a module that was carried over has the bytes of the one that was measured.
namespace benchwarmer {

std::string encodeModule(const Module& module);

// Throws std::runtime_error if the bytes are damaged.
Module decodeModule(std::string_view bytes);

}  // namespace benchwarmer
