#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace benchwarmer::lean {

struct IndexedDeclaration {
  std::string name;   // Without a private prefix.
  std::string outer;  // The declaration in whose text it stands, as in `where`; else its own name.
  int line = 0;       // Of the outer one's name.
};

// The declarations that a `.ilean` file lists, in the order of the source.
std::vector<IndexedDeclaration> readIlean(std::string_view json);

}  // namespace benchwarmer::lean
