#include "storage/runs/commit_order.hpp"

#include <algorithm>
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
    int64_t firstRunId;
    UnixTime time;
    StoredRun* run;
  };
  std::vector<Entry> entries;
  for (StoredRun& run : runs) {
    CommitPlace& place = places[run.commit];
    if (place.time == 0) place.time = run.uploadedAt;
    if (entries.empty() || entries.back().place != &place) {
      entries.push_back({&place, run.id, place.time});
    }
    entries.back().run = &run;
  }
  for (const Entry& entry : entries) settle(*entry.place, places);
  std::sort(entries.begin(), entries.end(), [](const Entry& left, const Entry& right) {
    return std::tie(left.place->time, left.place->depth, left.firstRunId) <
           std::tie(right.place->time, right.place->depth, right.firstRunId);
  });

  std::vector<HistoryPoint> points;
  points.reserve(entries.size());
  for (const Entry& entry : entries) {
    CommitFacts commit = entry.place->facts ? *entry.place->facts : CommitFacts{entry.run->commit};
    commit.committedAt = entry.time;
    points.push_back({std::move(commit), std::move(*entry.run)});
  }
  return points;
}

}  // namespace benchwarmer
