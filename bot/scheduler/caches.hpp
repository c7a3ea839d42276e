#pragma once

#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

// Deletes those of our build caches in the repository that are over our share of its room.
void trimCaches(const RepositoryScope& scope);

}  // namespace benchwarmer::bot
