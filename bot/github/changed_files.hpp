#pragma once

#include <string>
#include <vector>

#include "bot/github/client.hpp"

namespace benchwarmer::github {

// GitHub lists no more of one comparison.
inline constexpr size_t kMaxChangedFiles = 300;

struct LineRange {
  int first = 0;
  int last = 0;
};

struct ChangedFile {
  std::string path;
  // The stretches of the new file that the diff shows with no deleted line inside them. GitHub
  // takes a suggestion on lines within one. A very large diff has none.
  std::vector<LineRange> shownLines;
};

// What `head` changed since it parted from `base`. `repositoryPath` is /repos/OWNER/NAME.
std::vector<ChangedFile> listChangedFiles(const Client& api, const std::string& repositoryPath,
                                          const std::string& base, const std::string& head);

}  // namespace benchwarmer::github
