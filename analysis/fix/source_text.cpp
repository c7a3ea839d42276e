#include "analysis/fix/source_text.hpp"

#include <algorithm>
#include <utility>

#include "analysis/support/text.hpp"

namespace benchwarmer::fix {

SourceText::SourceText(std::string path, std::string_view saved)
    : path_(std::move(path)), saved_(linesOf(saved)) {
  for (const std::string& line : saved_) {
    starts_.push_back(text_.size());
    text_ += replaceAll(line, "\r\n", "\n");
  }
}

std::string_view SourceText::between(size_t start, size_t stop) const {
  return std::string_view(text_).substr(start, stop - start);
}

int SourceText::lineAt(size_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(starts_, offset) - starts_.begin());
}

size_t SourceText::startOf(int line) const {
  return line > std::ssize(starts_) ? text_.size() : starts_[std::max(line, 1) - 1];
}

std::string_view SourceText::lineText(int line) const {
  const std::string_view whole = between(startOf(line), startOf(line + 1));
  return whole.substr(0, whole.find('\n'));
}

Edit SourceText::replace(size_t start, size_t stop, std::string_view replacement) const {
  Edit edit = editBetween(text_, std::string(text_).replace(start, stop - start, replacement));
  edit.path = path_;
  auto saved = saved_.begin() + edit.line - 1 - std::ssize(edit.above);
  const bool hasCrLf = saved->ends_with("\r\n");
  for (Lines* lines : {&edit.above, &edit.original, &edit.below}) {
    for (std::string& line : *lines) line = *saved++;
  }
  if (hasCrLf) edit.replacement = linesOf(replaceAll(textOf(edit.replacement), "\n", "\r\n"));
  return edit;
}

}  // namespace benchwarmer::fix
