#pragma once

#include <string>
#include <string_view>

#include "storage/database/database.hpp"

// The index's blobs. SQLite does not notice damage inside one, so each has a checksum. Large ones
// are also compressed, so that what was small as an upload stays small.
namespace benchwarmer {

std::string packBytes(std::string_view bytes);

// Reports any damage to `index`, which throws.
std::string unpackBytes(std::string_view packed, Database& index);

}  // namespace benchwarmer
