#pragma once

#include <optional>

#include "bot/state/bot_state.hpp"

// How a request comes by its measurements. Call those that write inside a transaction of the
// ledger.
namespace benchwarmer::bot {

// An order for the request's head, against its base.
Order orderFor(const Request& request, Order::Work work = Order::Work::incremental);

// A measurement that is under way and will do.
std::optional<Measurement> findUnderWay(const RepositoryScope& scope, const Order& order);

// Not yet saved. `stored` are the runs that the commit has already.
Measurement newMeasurement(const RepositoryScope& scope, Order order,
                           const std::vector<StoredRun>& stored = {});

// Gives the request a measurement that is under way and will do, or else a new one.
Measurement require(const RepositoryScope& scope, const Request& request, Need::Role role,
                    const Order& order, const std::vector<StoredRun>& stored = {});

// Queues the next step of each of its measurements that is under way.
void nudgeNeeds(const RepositoryScope& scope, const Request& request);

}  // namespace benchwarmer::bot
