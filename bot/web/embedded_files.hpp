#pragma once

#include <string_view>

namespace benchwarmer {

// A template, an asset or the App's manifest, by its path in the source tree; empty if none.
std::string_view embeddedFile(std::string_view path);

}  // namespace benchwarmer
