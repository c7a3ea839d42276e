#include "analysis/lean/steps.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/formats/source_tokens.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

// "simp at line 12 | START STOP SHARE GOAL", where the first two figures count bytes.
struct StepMark {
  std::string_view word;
  size_t start = 0;
  size_t stop = 0;
  double searchShare = 0;
  std::string_view goal;
};

std::optional<StepMark> readMark(std::string_view text, size_t sourceBytes) {
  const size_t wordEnd = text.find(" at line ");
  const size_t bar = text.find(" | ", wordEnd);
  if (bar == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> fields = split(text.substr(bar + 3), ' ');
  if (fields.size() < 4) return std::nullopt;
  const double start = parseNumber(fields[0]).value_or(-1);
  const double stop = parseNumber(fields[1]).value_or(-1);
  if (start < 0 || stop < start || stop > static_cast<double>(sourceBytes)) return std::nullopt;
  const std::string_view goal(fields[3].data(), text.data() + text.size());
  return StepMark{
      trim(text.substr(0, wordEnd)), static_cast<size_t>(start), static_cast<size_t>(stop),
      std::clamp(parseNumber(fields[2]).value_or(0), 0.0, 1.0), goal == "[anonymous]" ? "" : goal};
}

// What macros wrap around the tactics that do their work.
bool onlyArranges(std::string_view word) {
  constexpr std::array<std::string_view, 8> kWords{
      "try", "first", "focus", "all_goals", "repeat", "with_reducible", "with_annotate_state",
      "rfl"};
  return word.empty() || !isNameByte(word[0]) || std::ranges::count(kWords, word) > 0;
}

class StepPlacer {
 public:
  // Lean counts its positions after it has dropped carriage returns.
  explicit StepPlacer(std::string_view source) : source_(replaceAll(source, "\r\n", "\n")) {
    for (size_t i = 0; i < source_.size(); ++i) {
      if (source_[i] == '\n') lineStarts_.push_back(i + 1);
    }
  }

  void place(ProfileNode& node, const std::optional<TracedStep>& outer) const {
    const std::optional<StepMark> mark = readMark(node.text, source_.size());
    if (!mark) return;
    node.search = std::min(mark->searchShare * node.total, std::max(node.self, 0.0));
    TracedStep own = stepAt(*mark);
    const bool isTerm = mark->word == kTermActivity;
    const bool inTactic = outer && outer->activity != kTermActivity;
    if (isTerm && outer) {
      own.activity = outer->activity;
      own.goalCase = outer->goalCase;
    }
    const bool onOuterLine = outer && outer->firstLine == own.firstLine;
    const bool isWritten = own.text.starts_with(mark->word);
    const bool isExpansion =
        inTactic && !isWritten &&
        ((onOuterLine && outer->column == own.column) || onlyArranges(mark->word));
    node.place = (isTerm ? onOuterLine : isExpansion) ? *outer : own;
  }

 private:
  int lineOf(size_t offset) const {
    return static_cast<int>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin());
  }

  TracedStep stepAt(const StepMark& mark) const {
    constexpr size_t kMostTextBytes = 90;
    const int line = lineOf(mark.start);
    const std::string_view text = std::string_view(source_).substr(
        mark.start, std::min(mark.stop - mark.start, 2 * kMostTextBytes));
    const bool provesTermination = mark.word == "clean_wf" || mark.word.starts_with("decreasing_");
    return {std::string(provesTermination ? kTerminationActivity : mark.word),
            line,
            lineOf(mark.stop),
            static_cast<int>(mark.start - lineStarts_[line - 1]),
            shorten(trim(text.substr(0, text.find('\n'))), kMostTextBytes),
            std::string(mark.goal)};
  }

  std::string source_;
  std::vector<size_t> lineStarts_{0};
};

// A case is worth naming only where one piece of text ran on several.
void dropSoleCases(Profile& nodes) {
  std::map<std::tuple<int, int, std::string>, std::set<std::string>> cases;
  const auto casesAt = [&](const TracedStep& step) -> std::set<std::string>& {
    return cases[{step.firstLine, step.column, step.text}];
  };
  for (const ProfileNode& node : nodes) {
    if (node.place) casesAt(*node.place).insert(node.place->goalCase);
  }
  for (ProfileNode& node : nodes) {
    if (node.place && casesAt(*node.place).size() == 1) node.place->goalCase.clear();
  }
}

}  // namespace

void placeSteps(Profile& nodes, std::string_view source) {
  const StepPlacer placer(source);
  std::vector<std::optional<TracedStep>> enclosing(1);
  for (ProfileNode& node : nodes) {
    enclosing.resize(node.depth + 1);
    if (node.role == Role::marked) placer.place(node, enclosing.back());
    enclosing.push_back(node.place ? node.place : enclosing.back());
  }
  dropSoleCases(nodes);
}

}  // namespace benchwarmer::lean
