#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/run.hpp"

// What we read from a Lean source file itself.
namespace benchwarmer::lean {

struct Header {
  bool usesModuleSystem = false;
  std::vector<Import> imports;
};

Header readHeader(std::string_view source);

// Between `A.«b c»` and "A/b c".
std::string moduleNameOf(std::string_view relativePath);
std::string relativePathOf(std::string_view moduleName);

// The limit that `command` sets, if it is `set_option maxHeartbeats N`.
std::optional<double> limitSetBy(std::string_view command);

// The `maxHeartbeats` in force from each line on, through sections and namespaces. It has line 0.
// A `set_option … in` belongs to one command and is not here.
std::map<int, double> readLimits(std::string_view source, double initial);

// Makes each `maxHeartbeats` that a source, a setup file or a flag sets ten times as high.
inline constexpr double kLimitRaise = 10;
std::string raiseLimits(std::string text);

// Finds where a command stands from its pretty-printed text, whose spacing differs.
class LineFinder {
 public:
  explicit LineFinder(std::string_view source);

  // 0 if it is not there. Each search starts after the last find, so twins get their own lines.
  int find(std::string_view text);

 private:
  std::string squeezed_;
  std::vector<size_t> lineStarts_;
  size_t cursor_ = 0;
};

}  // namespace benchwarmer::lean
