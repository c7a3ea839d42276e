#include "analysis/fix/edit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "analysis/support/error.hpp"

namespace benchwarmer::fix {

Lines linesOf(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

std::string textOf(const Lines& lines) {
  return fmt::to_string(fmt::join(lines, ""));
}

Edit editBetween(std::string_view source, std::string_view edited) {
  constexpr ptrdiff_t kContextLines = 3;
  const Lines before = linesOf(source);
  const Lines after = linesOf(edited);
  auto [first, firstNew] = std::ranges::mismatch(before, after);
  auto end = before.end();
  auto endNew = after.end();
  for (; end != first && endNew != firstNew && end[-1] == endNew[-1]; --end) --endNew;
  // GitHub can only suggest a change to lines that are there, so an insertion takes a neighbour.
  if (first == end && first != before.begin()) {
    --first;
    --firstNew;
  } else if (first == end && end != before.end()) {
    ++end;
    ++endNew;
  }
  return {.line = static_cast<int>(first - before.begin()) + 1,
          .original = {first, end},
          .replacement = {firstNew, endNew},
          .above = {first - std::min(kContextLines, first - before.begin()), first},
          .below = {end, end + std::min(kContextLines, before.end() - end)}};
}

std::string applyEdits(std::string_view source, std::vector<Edit> edits) {
  std::ranges::sort(edits, std::greater(), &Edit::line);
  Lines lines = linesOf(source);
  for (const Edit& edit : edits) {
    if (edit.line < 1 || edit.lastLine() > std::ssize(lines) ||
        !std::equal(edit.original.begin(), edit.original.end(), lines.begin() + edit.line - 1)) {
      throw InputError(fmt::format("line {} of {} has changed", edit.line, edit.path));
    }
    const auto place = lines.erase(lines.begin() + edit.line - 1, lines.begin() + edit.lastLine());
    lines.insert(place, edit.replacement.begin(), edit.replacement.end());
  }
  return textOf(lines);
}

bool overlap(const Edit& one, const Edit& other) {
  return one.path == other.path && one.line <= other.lastLine() && other.line <= one.lastLine();
}

}  // namespace benchwarmer::fix
