#pragma once

#include <span>

#include "storage/runs/records.hpp"

namespace benchwarmer {

// The end of a history, as far back as its figures can be compared with the latest.
inline std::span<const HistoryPoint> sinceMethodChanged(std::span<const HistoryPoint> history) {
  size_t first = history.size();
  while (first > 0 && history[first - 1].run.method == history.back().run.method) --first;
  return history.subspan(first);
}

}  // namespace benchwarmer
