#pragma once

#include <string_view>

namespace benchwarmer {

// A file that bot/CMakeLists.txt builds into the server, by its path in the source tree; else
// empty.
std::string_view embeddedFile(std::string_view path);

}  // namespace benchwarmer
