#include "storage/queue/job_queue.hpp"

#include <algorithm>

namespace benchwarmer {
namespace {

constexpr int kTriesThatHoldTheLane = 6;
constexpr int kMostDoublings = 8;
constexpr std::chrono::hours kGiveUpAfter{72};

}  // namespace

JobQueue::JobQueue(const std::filesystem::path& file, QueueOptions options)
    : options_(options), log_(file) {
  for (QueuedJob& job : log_.unfinished()) append(std::move(job));
}

JobQueue::~JobQueue() {
  stop();
}

void JobQueue::start(Work work) {
  work_ = std::move(work);
  for (int i = 0; i < options_.workers; ++i) workers_.emplace_back([this] { serve(); });
}

void JobQueue::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  workers_.clear();
}

bool JobQueue::add(const QueuedDelivery& delivery, Lane lane) {
  if (!log_.add(delivery, lane)) return false;
  const std::lock_guard lock(mutex_);
  append({QueuedDelivery{delivery.id, delivery.event}, lane});
  return true;
}

void JobQueue::nudge(Task task, Lane lane) {
  QueuedJob job{task, lane};
  const std::lock_guard lock(mutex_);
  const Line& line = lanes_[lane];
  const bool waiting = std::ranges::any_of(line.entries, [&](const Entry& entry) {
    return entry.job.work == job.work && &entry != line.running;
  });
  if (!waiting) append(std::move(job));
}

size_t JobQueue::size() const {
  const std::lock_guard lock(mutex_);
  size_t count = 0;
  for (const auto& lane : lanes_) count += lane.second.entries.size();
  return count;
}

void JobQueue::append(QueuedJob job) {
  Line& line = lanes_[job.lane];
  line.entries.push_back({std::move(job), ++appended_});
  changed_.notify_one();
}

// Lanes with a delivery, which someone is waiting for, go before those with only tasks.
JobQueue::Entry* JobQueue::nextDue(Clock::time_point& wakeAt) {
  const Clock::time_point now = Clock::now();
  Entry* best = nullptr;
  std::pair<bool, uint64_t> bestRank;
  for (auto& [id, lane] : lanes_) {
    if (lane.running != nullptr || runningInGroup_[id.group] >= options_.workersPerGroup) continue;
    for (Entry& entry : lane.entries) {
      if (entry.dueAt > now) {
        wakeAt = std::min(wakeAt, entry.dueAt);
        if (entry.failures >= kTriesThatHoldTheLane) continue;
        break;
      }
      const std::pair rank(std::ranges::none_of(lane.entries, &Entry::isDelivery), entry.order);
      if (best == nullptr || rank < bestRank) {
        best = &entry;
        bestRank = rank;
      }
      break;
    }
  }
  return best;
}

void JobQueue::serve() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    Clock::time_point wakeAt = Clock::now() + std::chrono::hours(1);
    Entry* entry = nextDue(wakeAt);
    if (entry == nullptr) {
      changed_.wait_until(lock, wakeAt);
      continue;
    }
    const Lane id = entry->job.lane;
    Line& lane = lanes_.at(id);
    lane.running = entry;
    ++runningInGroup_[id.group];
    changed_.notify_one();  // Another worker takes over the watch.
    lock.unlock();
    const bool finished = attempt(*entry);
    lock.lock();
    --runningInGroup_[id.group];
    lane.running = nullptr;
    // A task that will be tried again stands for any that came while it ran.
    lane.entries.remove_if([&](const Entry& other) {
      return &other == entry ? finished : !finished && other.job.work == entry->job.work;
    });
    if (lane.entries.empty()) lanes_.erase(id);
  }
}

bool JobQueue::attempt(Entry& entry) {
  const bool lastTry = Clock::now() > entry.addedAt + kGiveUpAfter;
  try {
    QueuedJob job = entry.job;
    auto* const delivery = std::get_if<QueuedDelivery>(&job.work);
    if (delivery != nullptr) delivery->payload = log_.payloadOf(delivery->id);
    try {
      work_(job);
    } catch (const std::exception&) {
      if (!lastTry) throw;
    }
    if (delivery != nullptr) log_.finish(delivery->id);
    return true;
  } catch (const Postponed& postponed) {
    entry.dueAt = Clock::now() + postponed.wait;
  } catch (const std::exception&) {
    const int doublings = std::min(entry.failures++, kMostDoublings);
    entry.dueAt = Clock::now() + options_.firstRetry * (1 << doublings);
  }
  return false;
}

}  // namespace benchwarmer
