#include "bot/operations/housekeeping.hpp"

#include <algorithm>
#include <chrono>

#include "bot/operations/damage.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/pause.hpp"

namespace benchwarmer {
namespace {

constexpr std::chrono::milliseconds kHousekeepingTick{250};
constexpr std::chrono::seconds kFirstHousekeepingRetry{1};
constexpr std::chrono::seconds kLongestHousekeepingRetry{60};
constexpr std::chrono::seconds kHeadStartOfRebuild{3};

class Housekeeper {
 public:
  Housekeeper(RunStore& store, const ServerSettings& settings)
      : store_(store), pruneAfter_(settings.pruneAfterDays), thinAfter_(settings.thinAfterDays) {}

  void operator()(const std::stop_token& stop) {
    for (std::chrono::seconds retry = kFirstHousekeepingRetry; !stop.stop_requested();) {
      // Giving up old runs makes the room that mending may need, so neither waits for the other.
      const bool mended = attempt([&] { mend(stop); });
      if (attempt([&] { giveUpOldRuns(stop); }) && mended) {
        retry = kFirstHousekeepingRetry;
        pauseFor(kHousekeepingTick, stop);
      } else {
        pauseFor(retry, stop);
        retry = std::min(2 * retry, kLongestHousekeepingRetry);
      }
    }
  }

 private:
  template <typename Work>
  static bool attempt(const Work& work) {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      logError("housekeeping failed, and will be tried again", {{"cause", error.what()}});
      return false;
    }
  }

  void mend(const std::stop_token& stop) {
    if (const std::string damage = describeDamage(); damage != loggedDamage_) {
      if (!damage.empty()) logError("damage found", {{"cause", damage}});
      loggedDamage_ = damage;
    }
    if (store_.isIndexDamaged()) {
      caughtUp_ = false;
      store_.rebuildIndex();
      logWarning("the index was damaged, and is being rebuilt from the archives");
    }
    if (!caughtUp_) {
      const std::string added = std::to_string(store_.catchUp(stop));
      caughtUp_ = !stop.stop_requested() && !store_.isIndexDamaged();
      if (caughtUp_) logInfo("the index is up to date", {{"added", added}});
    }
    store_.saveChanges();
    store_.compareNewCommits(stop);
  }

  void giveUpOldRuns(const std::stop_token& stop) {
    const auto now = std::chrono::steady_clock::now();
    if (now < nextGivingUp_ || stop.stop_requested()) return;
    const auto before = [](std::chrono::seconds age) { return currentTime() - age.count(); };
    const size_t pruned = pruneAfter_.count() > 0 ? store_.pruneUntrusted(before(pruneAfter_)) : 0;
    if (pruned > 0) logInfo("pruned old untrusted runs", {{"runs", std::to_string(pruned)}});
    const size_t thinned =
        thinAfter_.count() > 0 ? store_.thinTrusted(before(thinAfter_), stop) : 0;
    if (thinned > 0) logInfo("thinned old trusted runs", {{"runs", std::to_string(thinned)}});
    nextGivingUp_ = now + std::chrono::hours(1);
  }

  RunStore& store_;
  std::chrono::days pruneAfter_;
  std::chrono::days thinAfter_;
  bool caughtUp_ = false;
  std::string loggedDamage_;
  std::chrono::steady_clock::time_point nextGivingUp_;
};

}  // namespace

std::jthread startHousekeeping(RunStore& store, const ServerSettings& settings) {
  std::jthread thread(Housekeeper(store, settings));
  const auto patientUntil = std::chrono::steady_clock::now() + kHeadStartOfRebuild;
  while (store.isCatchingUp() && std::chrono::steady_clock::now() < patientUntil) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return thread;
}

}  // namespace benchwarmer
