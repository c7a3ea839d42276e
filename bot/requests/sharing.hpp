#pragma once

#include <vector>

#include "analysis/sharing/plan.hpp"
#include "bot/state/bot_state.hpp"

// Getting a long measurement's answer sooner: a first look at a sample, and shards, which are jobs
// that each measure a share of the modules.
namespace benchwarmer::bot {

// From the figures of `earlier`, on whose build the jobs would start. It is one ordinary job unless
// that build is still in the Actions cache. Asks GitHub.
JobPlan planSharing(const RepositoryScope& scope, const Order& order, const StoredRun& earlier);

// Gives the request one round of shards. Call it inside a transaction of the ledger.
void requireShards(const RepositoryScope& scope, const Request& request, Order order, int count,
                   int round = 1);

// Starts lost shards again. Once all have arrived, it stores the merged run as the request's head,
// or else asks for a further round or for one ordinary job. It may also decide on a failure.
void advanceShards(const RepositoryScope& scope, Request& request, const std::vector<Need>& needs);

// Words a first look that has arrived, for the request's comment. One that is of no use is dropped.
void takeFirstLook(const RepositoryScope& scope, Request& request, const Measurement& look);

}  // namespace benchwarmer::bot
