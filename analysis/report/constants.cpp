#include "analysis/report/constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "analysis/comparison/count_changes.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::report {
namespace {

struct RoleWords {
  std::string_view noun;
  std::string_view done;
};

// In the order of the enum.
constexpr std::array<RoleWords, 6> kRoleWords{{{"simp lemma", "tried"},
                                               {"grind lemma", "instantiated"},
                                               {"case split", "split on"},
                                               {"instance", "tried"},
                                               {"definition", "unfolded"},
                                               {"definition", "unfolded by the kernel"}}};

std::string timesOf(double count) {
  return count == 1 ? "once" : formatCount(count) + " times";
}

// Mathlib's documentation covers these libraries, and finds any of their constants' source.
std::string upstreamUrl(const std::string& name, std::string_view module) {
  constexpr std::array<std::string_view, 5> kCovered{"Init", "Std", "Lean", "Batteries", "Mathlib"};
  if (std::ranges::count(kCovered, module.substr(0, module.find('.'))) == 0) return "";
  return "https://leanprover-community.github.io/mathlib4_docs/find/?pattern=" +
         percentEncode(name) + "#src";
}

}  // namespace

std::string_view nounOf(ConstantRole role) {
  return kRoleWords.at(static_cast<size_t>(role)).noun;
}

std::string describeCount(const ConstantCount& constant) {
  const std::string_view done = kRoleWords.at(static_cast<size_t>(constant.role)).done;
  if (constant.count == 0) return fmt::format("no longer {}", done);
  std::string text = fmt::format("{} {}", done, timesOf(constant.count));
  if (constant.role != ConstantRole::simpLemma) return text;
  if (constant.applied == constant.count) return "applied " + timesOf(constant.count);
  return text + (constant.applied == 0 ? " and never applies"
                                       : " and applies " + timesOf(constant.applied));
}

Text constantAt(const std::string& name, const SourceRange& range, const std::string& module,
                const Links& links) {
  if (!range.path.empty()) return declarationAt({"", name, range.path, range.firstLine}, links);
  Text text{code(name, links.source.empty() ? "" : upstreamUrl(name, module))};
  if (!module.empty()) append(text, {" (in ", code(module), ")"});
  return text;
}

Table constantsTable(const std::vector<ConstantCount>& largestFirst, const Run* run,
                     const Links& links) {
  constexpr size_t kRowsOfARole = 3;
  constexpr double kLeastCount = 10;
  std::map<ConstantRole, std::vector<const ConstantCount*>> byRole;
  for (const ConstantCount& constant : largestFirst) {
    std::vector<const ConstantCount*>& shown = byRole[constant.role];
    if (shown.size() < kRowsOfARole && constant.count >= kLeastCount && !isMachinery(constant)) {
      shown.push_back(&constant);
    }
  }
  Table table{{{"Constant"}, {"Kind"}, {"Use"}}};
  for (const auto& [role, shown] : byRole) {
    for (const ConstantCount* constant : shown) {
      const SourceRange range = run != nullptr ? rangeOfConstant(*run, *constant) : SourceRange();
      table.rows.push_back({constantAt(constant->name, range, constant->module, links),
                            {std::string(nounOf(role))},
                            {describeCount(*constant)}});
    }
  }
  return table;
}

}  // namespace benchwarmer::report
