#pragma once

#include "bot/state/context.hpp"

namespace benchwarmer::bot {

// Deletes those of our build caches in the repository that are over our share of its room.
void trimCaches(const Session& session);

}  // namespace benchwarmer::bot
