#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// What Lean prints.
namespace benchwarmer::lean {

// Removes the profiler's closing table from Lean's stderr, and gives its seconds by category.
std::map<std::string, double> takeCategorySeconds(std::string& errorOutput);

// The first few errors in the output of `lean --json`, as Lean would print them for `path`.
std::string readErrors(std::string_view output, std::string_view path);

// The text of each message that only informs, with its line.
std::vector<std::pair<int, std::string>> readInformation(std::string_view output);

// Where Lean warns that a declaration uses `sorry`.
std::vector<int> linesWithSorry(std::string_view output);

}  // namespace benchwarmer::lean
