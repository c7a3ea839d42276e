#pragma once

#include <string>

#include "analysis/report/document.hpp"

// What all renderers do alike.
namespace benchwarmer::report {

// Valid UTF-8 of bounded length, with spaces for control characters and direction overrides.
std::string printable(std::string_view text, bool keepLines = false);

// "12 more rows not shown."
std::string describeOmitted(size_t rows);

}  // namespace benchwarmer::report
