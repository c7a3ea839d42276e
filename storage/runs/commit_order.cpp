#include "storage/runs/commit_order.hpp"

#include <algorithm>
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
  for (size_t i = entries.size(); i-- > 0;) {
    const Entry& entry = entries[i];
    StoredRun* chosen = &entry.runs.back();
    for (StoredRun& run : entry.runs) {
      if (i + 1 < points.size() && run.method == points[i + 1].run.method) chosen = &run;
    }
    CommitFacts commit = entry.place->facts ? *entry.place->facts : CommitFacts{chosen->commit};
    commit.committedAt = entry.time;
    points[i] = {std::move(commit), std::move(*chosen)};
  }
  return points;
}

}  // namespace benchwarmer
