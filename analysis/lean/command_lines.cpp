#include "analysis/lean/command_lines.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <string>

#include "analysis/formats/source_tokens.hpp"
#include "analysis/lean/command_text.hpp"

namespace benchwarmer::lean {
namespace {

// A line on which a token begins.
struct CodeLine {
  int number = 0;
  size_t indent = 0;
  size_t offset = 0;  // In the squeezed source.
  std::string_view first;
  std::string_view last;
  bool taken = false;
};

bool leadsIntoNextLine(const CodeLine& line) {
  constexpr std::array<std::string_view, 8> kLeading{
      "in", "private", "protected", "public", "noncomputable", "meta", "partial", "unsafe"};
  return std::ranges::count(kLeading, line.last) > 0 || (line.first == "@" && line.last == "]");
}

bool mayBeginCommand(const CodeLine& line) {
  constexpr std::array<std::string_view, 8> kContinuing{
      "where", "deriving", "termination_by", "decreasing_by", "by", "with", "do", "fun"};
  const auto first = static_cast<unsigned char>(line.first[0]);
  return (std::isalpha(first) != 0 || first == '@' || first == '#') &&
         std::ranges::count(kContinuing, line.first) == 0;
}

class CommandFinder {
 public:
  explicit CommandFinder(std::string_view source) {
    SourceTokens tokens(source);
    int number = 1;
    size_t counted = 0;
    for (std::string_view atom; !(atom = tokens.nextAtom()).empty(); squeezed_ += squeeze(atom)) {
      const auto at = static_cast<size_t>(atom.data() - source.data());
      const std::string_view gap = source.substr(counted, at - counted);
      number += static_cast<int>(std::ranges::count(gap, '\n'));
      if (lines_.empty() || lines_.back().number != number) {
        const size_t lineStart = gap.rfind('\n') + 1;
        const size_t indent = std::min(gap.find_first_not_of(" \t", lineStart), gap.size());
        lines_.push_back({number, indent - lineStart, squeezed_.size(), atom});
      }
      lines_.back().last = atom;
      counted = at;
    }
  }

  // The first line from `from` on that reads like the command; else the nearest that begins like
  // it.
  std::optional<size_t> find(const std::string& wanted, size_t from) const {
    constexpr size_t kEnoughBytes = 64;
    constexpr size_t kNearLines = 8;
    constexpr size_t kFarLines = 2000;
    const std::string_view probe = std::string_view(wanted).substr(0, kEnoughBytes);
    std::optional<size_t> best;
    size_t bestLength = 0;
    for (size_t step = 0; step < lines_.size(); ++step) {
      const size_t index = (from + step) % lines_.size();
      if (lines_[index].taken) continue;
      const std::string_view text = std::string_view(squeezed_).substr(lines_[index].offset);
      const auto length =
          static_cast<size_t>(std::ranges::mismatch(probe, text).in1 - probe.begin());
      if (length == probe.size()) return index;
      if (index >= from && step < kNearLines && length > bestLength &&
          length >= lines_[index].first.size()) {
        best = index;
        bestLength = length;
      }
      if (best && step >= kFarLines) break;
    }
    return best;
  }

  // Returns the line to go on from: a little before where a command of that length would end.
  size_t take(size_t index, size_t length) {
    lines_[index].taken = true;
    const size_t end = lines_[index].offset + length - length / 16;
    return std::max<size_t>(
        std::ranges::lower_bound(lines_, end, {}, &CodeLine::offset) - lines_.begin(), index + 1);
  }

  // The last `count` lines in [from, to) that look like the start of a command, last first.
  std::vector<size_t> startsBetween(size_t from, size_t to, size_t count) const {
    size_t indent = SIZE_MAX;
    for (size_t i = from; i < to; ++i) {
      if (mayBeginCommand(lines_[i])) indent = std::min(indent, lines_[i].indent);
    }
    std::vector<size_t> starts;
    for (size_t i = to; i-- > from && starts.size() < count;) {
      const bool continues = i > 0 && leadsIntoNextLine(lines_[i - 1]);
      if (lines_[i].indent == indent && mayBeginCommand(lines_[i]) && !continues) {
        starts.push_back(i);
      }
    }
    return starts;
  }

  size_t lineCount() const { return lines_.size(); }
  int numberOf(size_t index) const { return lines_[index].number; }

 private:
  std::string squeezed_;
  std::vector<CodeLine> lines_;
};

}  // namespace

std::vector<int> locateCommands(std::string_view source,
                                const std::vector<std::string_view>& printed) {
  CommandFinder finder(source);
  std::vector<int> lines(printed.size());
  std::vector<size_t> unprinted;
  size_t from = 0;
  const auto placeUnprinted = [&](size_t before) {
    const std::vector<size_t> starts = finder.startsBetween(from, before, unprinted.size());
    if (starts.size() == unprinted.size()) {
      for (size_t i = 0; i < starts.size(); ++i) {
        lines[unprinted[i]] = finder.numberOf(starts[starts.size() - 1 - i]);
      }
    }
    unprinted.clear();
  };
  for (size_t command = 0; command < printed.size(); ++command) {
    if (printed[command].empty()) unprinted.push_back(command);
    const std::string wanted = squeeze(printed[command]);
    const std::optional<size_t> found = wanted.empty() ? std::nullopt : finder.find(wanted, from);
    if (!found) continue;
    placeUnprinted(*found);
    lines[command] = finder.numberOf(*found);
    from = finder.take(*found, wanted.size());
  }
  placeUnprinted(finder.lineCount());
  return lines;
}

}  // namespace benchwarmer::lean
