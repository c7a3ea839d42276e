#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace benchwarmer::lean {

// A constant that a module's source defines or mentions. Lines count from 1.
struct Reference {
  std::string module;
  std::string constant;  // Without a private prefix.
  int definedAt = 0;     // 0 if it is defined elsewhere.
  std::vector<int> usedAt;
};

// Reads the `references` of a `.ilean` file. Its `decls` leave some out, and older files have none.
std::vector<Reference> readIlean(std::string_view json);

}  // namespace benchwarmer::lean
