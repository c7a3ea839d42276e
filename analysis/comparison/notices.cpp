#include "analysis/comparison/notices.hpp"

#include <algorithm>
#include <map>

#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

constexpr double kDearHeartbeats = 10'000;
constexpr double kMuchOfProject = 0.1;

// What a new declaration gets unless it asks for more.
double usualLimitOf(const Run& run) {
  std::map<double, size_t> modules;
  for (const Module& module : run.modules) {
    if (!module.declarations.empty()) ++modules[module.declarations[0].maxHeartbeats];
  }
  if (modules.empty()) return kDefaultMaxHeartbeats;
  return std::ranges::max_element(modules, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

// Such as test/, Tests/ or MyLibraryTest/.
bool isInTestFolder(std::string_view path) {
  std::vector<std::string_view> folders = split(path, '/');
  folders.pop_back();
  return std::ranges::any_of(folders, [](std::string_view folder) {
    return folder == "test" || folder == "tests" || folder.ends_with("Test") ||
           folder.ends_with("Tests");
  });
}

struct NoticeBoard {
  double usualLimit = 0;
  std::vector<Notice> notices;
  std::map<std::pair<double, double>, size_t> noticeOfLimits;

  // `base` is null for a new declaration.
  void look(const Module& module, const Declaration* base, const Declaration& head) {
    const auto post = [&](Notice::Kind kind, double before, double after) {
      notices.push_back({kind, locate(module, &head), before, after});
    };
    if (head.hasSorry && (base == nullptr || !base->hasSorry)) post(Notice::Kind::newSorry, 0, 0);
    const double share = base != nullptr ? limitShareOf(*base) : 0;
    if (limitShareOf(head) > kWorryingLimitShare && share <= kWorryingLimitShare) {
      post(Notice::Kind::nearLimit, share, limitShareOf(head));
    }
    const double limit = base != nullptr ? base->maxHeartbeats : usualLimit;
    if (limit == 0 || (head.maxHeartbeats != 0 && head.maxHeartbeats <= limit)) return;
    // One line of a lakefile can raise them all.
    const auto [entry, isFirst] =
        noticeOfLimits.emplace(std::pair(limit, head.maxHeartbeats), notices.size());
    if (isFirst) {
      post(Notice::Kind::raisedLimit, limit, head.maxHeartbeats);
    } else {
      ++notices[entry->second].others;
    }
  }
};

}  // namespace

UnbuiltEdits unbuiltEditsIn(const PairedRuns& runs) {
  const bool editsTheBuild = std::ranges::any_of(runs.pairs, &ModulePair::edited);
  UnbuiltEdits edits;
  for (const auto& [path, hash] : runs.head.unbuiltSources) {
    const auto before = runs.base.unbuiltSources.find(path);
    if (before != runs.base.unbuiltSources.end() && before->second == hash) continue;
    (editsTheBuild && isInTestFolder(path) ? edits.tests : edits.others).push_back(path);
  }
  return edits;
}

std::vector<Notice> noticesOn(const PairedRuns& runs, double projectHeartbeats,
                              double newCodeHeartbeats) {
  NoticeBoard board{usualLimitOf(runs.base)};
  double otherNewCode = newCodeHeartbeats;
  for (const ModulePair& pair : runs.pairs) {
    for (const Work& work : pair.kept) board.look(*pair.head, work.base, *work.head);
    for (const auto& [declaration, isHelper] : pair.added) {
      board.look(*pair.head, nullptr, *declaration);
      const double cost = declaration->heartbeats.value_or(0);
      if (isHelper || cost < kDearHeartbeats) continue;
      board.notices.push_back(
          {Notice::Kind::dearDeclaration, locate(*pair.head, declaration), 0, cost});
      otherNewCode -= cost;
    }
  }
  std::vector<Notice> notices = std::move(board.notices);
  const auto isMuch = [&](double cost) {
    return cost >= std::max(kDearHeartbeats, projectHeartbeats * kMuchOfProject);
  };
  // Unless the dear declarations have said it all.
  if (isMuch(newCodeHeartbeats) && (otherNewCode == newCodeHeartbeats || isMuch(otherNewCode))) {
    notices.push_back({Notice::Kind::muchNewCode, {}, projectHeartbeats, newCodeHeartbeats});
  }
  for (const std::string& path : unbuiltEditsIn(runs).others) {
    notices.push_back({Notice::Kind::unbuiltFile, {.path = path}});
  }
  std::ranges::stable_sort(
      notices, {}, [](const Notice& notice) { return std::pair(notice.kind, -notice.head); });
  return notices;
}

}  // namespace benchwarmer
