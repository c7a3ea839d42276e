#pragma once

#include <string>
#include <string_view>

namespace benchwarmer {

// The line without colour codes or a byte order mark. The result may point into `buffer`.
std::string_view plainLine(std::string_view line, std::string& buffer);

// Takes "[…]" and the spaces after it from the front of `text`, and gives what the brackets held.
// Empty, with `text` unchanged, if it starts otherwise.
std::string_view consumeBracketed(std::string_view& text);

}  // namespace benchwarmer
