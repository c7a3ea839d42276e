#include "storage/runs/commit_order.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <tuple>
#include <unordered_map>

namespace benchwarmer {
namespace {

struct CommitPlace {
  const CommitFacts* facts = nullptr;
  UnixTime time = 0;  // Once settled, no earlier than any ancestor's.
  int64_t depth = 0;  // Ancestors that share that time.
  bool settled = false;
};

using CommitPlaces = std::unordered_map<std::string_view, CommitPlace>;

void settle(CommitPlace& start, CommitPlaces& places) {
  std::vector<CommitPlace*> line;
  CommitPlace* ancestor = &start;
  while (ancestor != nullptr && !ancestor->settled) {
    ancestor->settled = true;
    line.push_back(ancestor);
    const auto parent = ancestor->facts ? places.find(ancestor->facts->parent) : places.end();
    ancestor = parent == places.end() ? nullptr : &parent->second;
  }
  for (; !line.empty(); ancestor = line.back(), line.pop_back()) {
    if (ancestor == nullptr || ancestor->time < line.back()->time) continue;
    line.back()->time = ancestor->time;
    line.back()->depth = ancestor->depth + 1;
  }
}

// Follows parents back to the last complete point. A commit that is known only as a parent, and
// so has no time, may stand for several.
void countSpan(HistoryPoint& point, std::string_view last, const CommitPlaces& places) {
  constexpr int kLongestCounted = 1000;
  if (point.commit.parent.empty()) return;
  for (std::string_view sha = point.commit.parent; sha != last;) {
    const auto place = places.find(sha);
    const CommitFacts* facts = place == places.end() ? nullptr : place->second.facts;
    const bool breaksOff =
        ++point.commitsSpanned == kLongestCounted || facts == nullptr || facts->parent.empty();
    if (breaksOff || facts->committedAt == 0) point.spansMore = true;
    if (breaksOff) return;
    sha = facts->parent;
  }
}

}  // namespace

std::vector<HistoryPoint> inCommitOrder(std::vector<StoredRun> runs,
                                        const std::vector<CommitFacts>& commits) {
  CommitPlaces places;
  for (const CommitFacts& commit : commits) places[commit.sha] = {&commit, commit.committedAt};

  struct Entry {
    CommitPlace* place;
    UnixTime time;
    std::span<StoredRun> runs;

    auto rank() const {
      return std::tie(place->time, place->depth, runs[0].uploadedAt, runs[0].uploadMicrosecond);
    }
  };
  std::vector<Entry> entries;
  for (StoredRun& run : runs) {
    CommitPlace& place = places[run.commit];
    if (place.time == 0) place.time = run.uploadedAt;
    if (entries.empty() || entries.back().place != &place) {
      entries.push_back({&place, place.time, {&run, 1}});
    } else {
      entries.back().runs = {entries.back().runs.data(), &run + 1};
    }
  }
  for (const Entry& entry : entries) settle(*entry.place, places);
  std::ranges::stable_sort(entries, {}, &Entry::rank);

  std::vector<HistoryPoint> points(entries.size());
  std::optional<int> nextMethod;
  for (size_t i = entries.size(); i-- > 0;) {
    const Entry& entry = entries[i];
    StoredRun* chosen = &entry.runs.back();
    for (StoredRun& run : entry.runs) {
      if (!run.partial && run.method == nextMethod) chosen = &run;
    }
    if (!chosen->partial) nextMethod = chosen->method;
    CommitFacts commit = entry.place->facts ? *entry.place->facts : CommitFacts{chosen->commit};
    commit.committedAt = entry.time;
    points[i] = {std::move(commit), std::move(*chosen)};
  }
  std::string_view lastComplete;
  for (HistoryPoint& point : points) {
    if (!lastComplete.empty()) countSpan(point, lastComplete, places);
    if (!point.run.partial) lastComplete = point.commit.sha;
  }
  return points;
}

}  // namespace benchwarmer
