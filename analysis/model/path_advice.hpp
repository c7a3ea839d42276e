#pragma once

#include <string>
#include <vector>

namespace benchwarmer {

// A change to the imports that would shorten the longest path. Its gain is predicted, not built.
struct PathAdvice {
  enum class Kind {
    narrow,  // `importer` can do without `module`, if it imports the modules in `needed`.
    split,   // `importer` uses only the part of `module` that the declarations in `needed` rest on.
  };
  Kind kind = Kind::narrow;
  std::string module;
  std::string importer;
  // Of the import in `importer`; or the last of `module` that is needed, which is 0 if none is.
  int line = 0;
  std::vector<std::string> needed;  // The first few.
  int neededCount = 0;
  double pathSeconds = 0;

  bool operator==(const PathAdvice&) const = default;
};

}  // namespace benchwarmer
