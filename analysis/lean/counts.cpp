#include "analysis/lean/counts.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/lean/messages.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

// The rows under one heading, each like "[simp] NAME @ MODULE ↦ 12".
struct CountList {
  std::string_view heading;
  ConstantRole role;
  double ConstantCount::*figure = &ConstantCount::count;
};

// Where two lists count the same events, as those of case splits do, the larger figure holds.
constexpr std::array<CountList, 10> kCountLists{{
    {"[simp] tried theorems", ConstantRole::simpLemma},
    {"[simp] used theorems", ConstantRole::simpLemma, &ConstantCount::applied},
    {"[thm] E-Matching instances", ConstantRole::grindLemma},
    {"[split] Case splits", ConstantRole::caseSplit},
    {"[cases] Cases instances", ConstantRole::caseSplit, &ConstantCount::applied},
    {"[type_class] used instances", ConstantRole::instance},
    {"[diag] used instances", ConstantRole::instance},
    {"[reduction] unfolded", ConstantRole::unfolded},
    {"[diag] unfolded", ConstantRole::unfolded},
    {"[kernel] unfolded", ConstantRole::kernelUnfolded},
}};

using CountsByName = std::map<std::pair<ConstantRole, std::string>, ConstantCount>;

void addCountRow(const CountList& list, std::string_view row, CountsByName& counts) {
  constexpr std::string_view kArrow = " ↦ ";
  constexpr double kMostBelieved = 1e12;
  row.remove_prefix(std::min(row.find("] ") + 2, row.size()));
  double count = 1;
  if (const size_t arrow = row.rfind(kArrow); arrow != std::string_view::npos) {
    const std::string_view figure = row.substr(arrow + kArrow.size());
    count = parseNumber(figure.substr(0, figure.find_first_of(", "))).value_or(0);
    row = row.substr(0, arrow);
  }
  const size_t at = row.rfind(" @ ");
  const bool isSimproc = row.ends_with(" (builtin simproc)");
  const std::string_view name =
      withoutPrivatePrefix(row.substr(0, isSimproc ? row.rfind(" (") : at));
  // Among lemmas, a name with no module is a hypothesis.
  const bool isLocal = at == std::string_view::npos && !isSimproc && isLemmaRole(list.role);
  if (isLocal || name.empty() || name == "[anonymous]" || count <= 0) return;
  ConstantCount& entry = counts[{list.role, std::string(name)}];
  entry.role = list.role;
  entry.name = name;
  if (at != std::string_view::npos) entry.module = row.substr(at + 3);
  entry.*list.figure = std::min(entry.*list.figure + count, kMostBelieved);
}

void addCountsOfMessage(std::string_view message, CountsByName& counts) {
  const CountList* list = nullptr;
  for (std::string_view line : splitLines(message)) {
    line = trim(line);
    const bool isSplit =
        list != nullptr && list->role == ConstantRole::caseSplit && line.starts_with("[split] ");
    if (isSplit) {
      // A split has no figure, and its details follow it on lines of their own.
      const bool isDetail = line.find(": ") != line.npos || line.find(" @ ") == line.npos;
      if (!isDetail) addCountRow(*list, line, counts);
    } else if (line.find(" ↦ ") != std::string_view::npos) {
      if (list != nullptr) addCountRow(*list, line, counts);
    } else if (line.starts_with('[')) {
      const auto* found = std::ranges::find_if(
          kCountLists, [&](const CountList& known) { return line.starts_with(known.heading); });
      list = found == kCountLists.end() ? nullptr : found;
    }
  }
}

}  // namespace

void addCounts(std::vector<Breakdown>& breakdowns, const AttributedProfile& profile,
               std::string_view output) {
  std::vector<CountsByName> counts(breakdowns.size());
  for (const auto& [line, message] : readInformation(output)) {
    const CommandPlace* place = profile.placeAt(line);
    const bool isOwned = place != nullptr && !place->owners.empty();
    addCountsOfMessage(message, isOwned ? counts[place->owners.front()] : counts.back());
  }
  for (size_t owner = 0; owner < counts.size(); ++owner) {
    for (auto& [key, constant] : counts[owner]) {
      constant.count = std::max(constant.count, constant.applied);
      if (constant.role != ConstantRole::simpLemma) constant.applied = 0;
      breakdowns[owner].constants.push_back(std::move(constant));
    }
  }
}

}  // namespace benchwarmer::lean
