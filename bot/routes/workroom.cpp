#include "bot/routes/workroom.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <string>
#include <utility>

#include "bot/http/message.hpp"
#include "bot/operations/metrics.hpp"
#include "storage/system/turnstile.hpp"

namespace benchwarmer {
namespace {

// Each holds a connection, and small projects must be left some.
constexpr int kMaxInARoom = 200;

int64_t entriesOf(const StoredRun& run) {
  return int64_t{run.totals.modules} + run.totals.declarations;
}

}  // namespace

struct WorkTurn::Room {
  Room(int places, size_t kept) : turnstile(places), comparisonsKept(kept) {}

  Turnstile turnstile;
  std::atomic<int> present = 0;
  const size_t comparisonsKept;
  std::mutex mutex;
  std::deque<std::pair<std::string, std::shared_ptr<const ComparedRuns>>> recent;
};

// The rooms belong to the process, as its memory does.
WorkTurn::Room& WorkTurn::roomFor(int64_t entries) {
  static Room small(4, 8);
  static Room medium(1, 2);
  static Room large(1, 1);
  return entries <= 20'000 ? small : entries <= 150'000 ? medium : large;
}

WorkTurn::WorkTurn(const StoredRun& run, const std::optional<StoredRun>& other)
    : room_(roomFor(std::max(entriesOf(run), other ? entriesOf(*other) : 0))) {
  if (++room_.present > kMaxInARoom) {
    --room_.present;
    throw http::Error(503, "too many requests are waiting for runs of this size: try again soon");
  }
  room_.turnstile.lock();
}

WorkTurn::~WorkTurn() {
  room_.turnstile.unlock();
  --room_.present;
}

std::shared_ptr<const ComparedRuns> WorkTurn::compare(RunStore& store, const StoredRun& base,
                                                      const StoredRun& head,
                                                      const Thresholds& thresholds) const {
  const std::string key = fmt::format("{} {} {} {} {} {}", base.archive.native(), base.uploadedAt,
                                      head.archive.native(), head.uploadedAt, thresholds.relative,
                                      thresholds.floor.value_or(-1));
  std::unique_lock lock(room_.mutex);
  for (const auto& [known, compared] : room_.recent) {
    if (known == key) return compared;
  }
  // Room is made first, or two large comparisons would be held at once.
  while (room_.recent.size() >= room_.comparisonsKept) room_.recent.pop_back();
  lock.unlock();

  const auto made = std::make_shared<ComparedRuns>();
  made->base = store.load(base);
  made->head = store.load(head);
  made->comparison =
      compareRuns(made->base->run, made->head->run, made->head->evidence, thresholds);
  countEvent({"comparisons_total", "Comparisons of two runs that were worked out."});
  lock.lock();
  room_.recent.emplace_front(key, made);
  return made;
}

}  // namespace benchwarmer
