#include "bot/operations/housekeeping.hpp"

#include "bot/operations/log.hpp"
#include "bot/operations/pause.hpp"

namespace benchwarmer {
namespace {

void keepHouse(const std::stop_token& stop, RunStore& store, std::chrono::days keepFor) {
  for (bool caughtUp = false; !stop.stop_requested();) {
    try {
      if (!caughtUp) {
        const std::string added = std::to_string(store.catchUp(stop));
        if (stop.stop_requested()) return;
        logInfo("the index is up to date", {{"added", added}});
        caughtUp = true;
      }
      if (keepFor.count() == 0) return;
      const size_t pruned =
          store.pruneUntrusted(currentTime() - std::chrono::seconds(keepFor).count());
      if (pruned > 0) logInfo("pruned old untrusted runs", {{"runs", std::to_string(pruned)}});
    } catch (const std::exception& error) {
      logError("housekeeping failed, and will be tried again", {{"cause", error.what()}});
    }
    pauseFor(std::chrono::minutes(caughtUp ? 60 : 1), stop);
  }
}

}  // namespace

std::jthread startHousekeeping(RunStore& store, const ServerSettings& settings) {
  return std::jthread(keepHouse, std::ref(store), std::chrono::days(settings.pruneAfterDays));
}

}  // namespace benchwarmer
