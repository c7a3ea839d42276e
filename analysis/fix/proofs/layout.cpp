#include "analysis/fix/proofs/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/text.hpp"

namespace benchwarmer::fix {
namespace {

constexpr size_t kColumns = 100;
constexpr int kMostLinesOfATactic = 2;

size_t columnsOf(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

// Breaks only within the tactic's list of lemmas, where Lean does not mind the column.
std::optional<std::string> wrapTactic(std::string_view left, std::string_view tactic,
                                      std::string_view right, size_t columns) {
  const std::string indent(std::min(left.find_first_not_of(' '), left.size()) + 4, ' ');
  std::string text;
  std::string line(left);
  size_t list = tactic.find('[');
  for (int lines = 1; columnsOf(line) + columnsOf(tactic) + columnsOf(right) > columns; ++lines) {
    size_t comma = tactic.rfind(", ");
    while (comma != std::string::npos && comma > 0 &&
           columnsOf(line) + columnsOf(tactic.substr(0, comma)) >= columns) {
      comma = tactic.rfind(", ", comma - 1);
    }
    if (lines == kMostLinesOfATactic || comma == std::string::npos || comma < list) {
      return std::nullopt;
    }
    text += fmt::format("{}{},\n", line, tactic.substr(0, comma));
    tactic.remove_prefix(comma + 2);
    line = indent;
    list = 0;
  }
  return fmt::format("{}{}{}{}", text, line, tactic, right);
}

// The lines that a step is on, and what they hold on either side of it.
struct Surroundings {
  size_t start = 0;
  size_t stop = 0;
  std::string_view left;
  std::string_view right;
};

Surroundings surroundingsOf(const SourceText& source, StepRange step) {
  const int last = source.lineAt(step.stop - 1);
  const size_t start = source.startOf(source.lineAt(step.start));
  const size_t stop = source.startOf(last) + source.lineText(last).size();
  return {start, stop, source.between(start, step.start), source.between(step.stop, stop)};
}

}  // namespace

std::optional<Edit> placeTactic(const SourceText& source, StepRange step,
                                const std::string& tactic) {
  constexpr std::string_view kOpening = ":= by ";
  const auto [start, stop, left, right] = surroundingsOf(source, step);
  // A project whose lines are longer anyway does not mind one more.
  const size_t present = columnsOf(source.lineText(source.lineAt(start)));
  const size_t columns = present > kColumns ? present + kColumns / 2 : kColumns;
  std::optional<std::string> lines = wrapTactic(left, tactic, right, columns);
  // A proof on the line of its statement moves to one of its own before it is broken up.
  const size_t opening = left.rfind(kOpening);
  const bool isLastLine = trim(source.lineText(source.lineAt(stop) + 1)).empty();
  if ((!lines || lines->find('\n') != std::string::npos) && opening != std::string_view::npos &&
      isLastLine) {
    const size_t proof = opening + kOpening.size();
    lines = wrapTactic(fmt::format("  {}", left.substr(proof)), tactic, right, columns);
    if (lines) lines = fmt::format("{}\n{}", left.substr(0, proof - 1), *lines);
  }
  if (!lines || *lines == source.between(start, stop)) return std::nullopt;
  return source.replace(start, stop, *lines);
}

std::optional<Edit> placeCases(const SourceText& source, StepRange whole, StepRange step,
                               const std::vector<std::string>& tactics) {
  constexpr std::string_view kCombinator = "<;>";
  const auto [start, stop, indent, right] = surroundingsOf(source, whole);
  std::string_view first = trim(source.between(whole.start, step.start));
  if (!trim(indent).empty() || !trim(right).empty() || !first.ends_with(kCombinator)) {
    return std::nullopt;
  }
  first.remove_suffix(kCombinator.size());
  std::string lines = fmt::format("{}{}", indent, trim(first));
  for (const std::string& tactic : tactics) {
    const auto bullet = wrapTactic(fmt::format("{}· ", indent), tactic, "", kColumns);
    if (!bullet) return std::nullopt;
    lines += "\n" + *bullet;
  }
  return source.replace(start, stop, lines);
}

}  // namespace benchwarmer::fix
