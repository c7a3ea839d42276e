#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "analysis/support/time.hpp"

namespace benchwarmer {

// A measurement that is queued or running.
struct Activity {
  int64_t repositoryId = 0;  // GitHub's.
  std::string commit;
  int pullRequest = 0;
  bool running = false;
  UnixTime since = 0;
  std::string url;  // Of the workflow run, once there is one.
};

using ListActivity = std::function<std::vector<Activity>()>;

}  // namespace benchwarmer
