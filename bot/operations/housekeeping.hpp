#pragma once

#include <thread>

#include "config/server_settings.hpp"
#include "storage/runs/run_store.hpp"

namespace benchwarmer {

// Indexes archives that the index lacks, and prunes if the settings ask for it, until dropped.
std::jthread startHousekeeping(RunStore& store, const ServerSettings& settings);

}  // namespace benchwarmer
