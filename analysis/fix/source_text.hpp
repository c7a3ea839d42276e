#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/fix/edit.hpp"

namespace benchwarmer::fix {

// A Lean file as Lean sees it, with LF for CRLF. Its edits keep the line ends that it has on disk.
class SourceText {
 public:
  SourceText(std::string path, std::string_view saved);

  const std::string& text() const { return text_; }
  std::string_view between(size_t start, size_t stop) const;

  // Lines count from 1. Those past the last start at the end of the text.
  int lineAt(size_t offset) const;
  size_t startOf(int line) const;
  std::string_view lineText(int line) const;  // Without its line end.

  // The replacement must differ from what is there.
  Edit replace(size_t start, size_t stop, std::string_view replacement) const;

 private:
  std::string path_;
  Lines saved_;
  std::string text_;
  std::vector<size_t> starts_;
};

}  // namespace benchwarmer::fix
