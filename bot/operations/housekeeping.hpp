#pragma once

#include <thread>

#include "config/server_settings.hpp"
#include "storage/runs/run_store.hpp"

namespace benchwarmer {

// Until dropped: indexes archives that the index lacks, rebuilds it if it shows damage, writes what
// a full disk held up, and prunes and thins if the settings ask for it. It gives a rebuild a moment
// before it returns, so that a small server never shows a part of its history.
std::jthread startHousekeeping(RunStore& store, const ServerSettings& settings);

}  // namespace benchwarmer
