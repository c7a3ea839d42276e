#pragma once

#include <string>
#include <string_view>

#include "analysis/model/run.hpp"

// A module as the index keeps it: compact, exact and quick to read. Only what differs from a
// `reference` is written, so a module that was rebuilt but not edited takes a few bytes a
// declaration. The status is left out, so that a module that was carried over has the bytes of the
// one that was measured.
namespace benchwarmer {

std::string encodeModule(const Module& module, const Module& reference = {});

// Throws std::runtime_error if the bytes are damaged.
Module decodeModule(std::string_view bytes, Module reference = {});

// Differs whenever the same bytes would decode otherwise.
std::string moduleCodecVersion();

}  // namespace benchwarmer
