#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "analysis/model/bounds.hpp"
#include "analysis/support/error.hpp"
#include "bot/operations/log.hpp"
#include "bot/posting/wording.hpp"
#include "bot/requests/needs.hpp"
#include "bot/requests/sharing.hpp"
#include "bot/routes/workroom.hpp"
#include "bot/state/parts.hpp"
#include "storage/archive/parts.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer::bot {
namespace {

constexpr int kMostTriesOfShard = 3;
// A dispatch may have 65,535 bytes of inputs, and the settings can take half of them.
constexpr size_t kMostAgainBytes = 24'000;

// One share of one round.
struct Share {
  Need latest;
  int tries = 0;
};

// By round, and then by shard.
std::vector<Share> sharesAmong(const std::vector<Need>& needs) {
  std::map<std::pair<int, int>, Share> byPlace;
  for (const Need& need : needs) {
    if (need.role != Need::Role::shard) continue;
    Share& share = byPlace[{need.round, need.measurement.order.shard}];
    share = {need, share.tries + 1};
  }
  std::vector<Share> shares;
  shares.reserve(byPlace.size());
  for (auto& entry : byPlace) shares.push_back(std::move(entry.second));
  return shares;
}

void addShard(const RepositoryScope& scope, const Request& request, const Order& order, int round) {
  Need need{Need::Role::shard, round, newMeasurement(scope, order)};
  scope.ledger.save(need.measurement);
  scope.ledger.addNeed(request.id, need);
}

class ShardDriver {
  using State = Measurement::State;

 public:
  ShardDriver(const RepositoryScope& scope, Request& request, std::vector<Share> shares)
      : scope_(scope), request_(request), shares_(std::move(shares)) {}

  void advance() {
    const auto hasArrived = [](const Share& share) {
      return share.latest.measurement.state == State::uploaded;
    };
    if (std::ranges::all_of(shares_, hasArrived)) {
      try {
        merge();
      } catch (const InputError& error) {
        return useOneJob(error.what());
      }
    }
    for (const Share& share : shares_) {
      if (share.latest.measurement.ended() && !hasArrived(share) && request_.isWaiting()) {
        tryAgain(share);
      }
    }
  }

 private:
  Order wholeOrder() const {
    return orderFor(request_, shares_.back().latest.measurement.order.work);
  }

  void change(const std::function<void()>& work) const {
    scope_.ledger.transaction(work);
    nudgeNeeds(scope_, request_);
  }

  void tryAgain(const Share& share) {
    const Measurement& shard = share.latest.measurement;
    if (shard.state == State::failed || scope_.repository.archived) {
      return request_.explain(shard.failure);
    }
    if (share.tries == kMostTriesOfShard) {
      return request_.explain(wording::shardGivenUp(shard, share.tries));
    }
    change([&] { addShard(scope_, request_, shard.order, share.latest.round); });
  }

  // An ordinary job measures in order, so it needs nothing of the parts.
  void useOneJob(const std::string& cause) const {
    logInfo("shards given up for one job", {{"origin", request_.origin}, {"cause", cause}});
    const std::vector<StoredRun> runs = scope_.store.runsOf(scope_.stored(), request_.head.sha);
    change([&] {
      scope_.ledger.dropNeeds(request_.id, Need::Role::shard);
      require(scope_, request_, Need::Role::head, wholeOrder(), runs);
    });
  }

  void markLost(Measurement& shard, const std::string& cause) const {
    shard.state = State::lost;
    shard.failure = wording::unusablePart(shard, cause);
    scope_.ledger.save(shard);
  }

  // Leaves out those that cannot be read. A round may hold no more than one run may.
  std::vector<Part> readParts() {
    std::vector<Part> parts;
    std::map<int, bounds::Tally> tallies;
    for (Share& share : shares_) {
      Measurement& shard = share.latest.measurement;
      try {
        if (!fs::exists(partFile(scope_.bot, shard))) throw InputError("it is no longer stored");
        parts.push_back(readPart(partFile(scope_.bot, shard)));
      } catch (const InputError& error) {
        markLost(shard, error.what());
        continue;
      }
      for (const Module& module : parts.back().run.modules) tallies[share.latest.round].add(module);
    }
    return parts;
  }

  void merge() {
    const auto earlier = scope_.store.findRun(scope_.stored(), startOf(wholeOrder()));
    const TemporaryDirectory spool(spoolDirectory(scope_.bot.services.settings.dataDirectory));
    const fs::path archive = spool.path() / "merged";
    {
      const WorkTurn turn(earlier.value_or(StoredRun()));
      const std::vector<Part> parts = readParts();
      if (parts.size() < shares_.size()) return;
      const Merge merged = mergeParts(parts);
      if (!merged.missing.empty()) return markMissing(merged);
      if (!merged.whole) return startFurtherRound(merged.again);
      std::vector<fs::path> files;
      files.reserve(shares_.size());
      for (const Share& share : shares_) {
        files.push_back(partFile(scope_.bot, share.latest.measurement));
      }
      writeMerged(archive, merged, files);
    }
    request_.head.run = scope_.addRun(request_.head.sha, archive, wholeOrder().trusted).number;
  }

  void markMissing(const Merge& merged) {
    bool found = false;
    for (Share& share : shares_) {
      Measurement& shard = share.latest.measurement;
      const Shard which{shard.order.shard, shard.order.shards};
      if (share.latest.round != lastRound() || std::ranges::count(merged.missing, which) == 0) {
        continue;
      }
      markLost(shard, merged.failure.empty() ? "it is another shard's" : merged.failure);
      found = true;
    }
    if (!found) throw InputError("the parts are not those that were asked for");
  }

  int lastRound() const { return shares_.back().latest.round; }

  void startFurtherRound(const std::vector<std::string>& modules) const {
    Order order = wholeOrder();
    order.again = fmt::to_string(fmt::join(modules, ","));
    const auto isAwkward = [](const std::string& name) {
      return name.find_first_of(",\n") != std::string::npos;
    };
    if (lastRound() > kMostFurtherRounds) throw InputError("products keep changing");
    if (order.again.size() > kMostAgainBytes || std::ranges::any_of(modules, isAwkward)) {
      throw InputError("the modules to measure again do not fit a workflow's input");
    }
    const int count = shares_.back().latest.measurement.order.shards;
    change([&] { requireShards(scope_, request_, order, count, lastRound() + 1); });
  }

  const RepositoryScope& scope_;
  Request& request_;
  std::vector<Share> shares_;
};

}  // namespace

void requireShards(const RepositoryScope& scope, const Request& request, Order order, int count,
                   int round) {
  order.shards = count;
  for (order.shard = 1; order.shard <= count; ++order.shard) addShard(scope, request, order, round);
}

void advanceShards(const RepositoryScope& scope, Request& request, const std::vector<Need>& needs) {
  std::vector<Share> shares = sharesAmong(needs);
  if (!shares.empty()) ShardDriver(scope, request, std::move(shares)).advance();
}

}  // namespace benchwarmer::bot
