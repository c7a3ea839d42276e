#pragma once

#include <chrono>
#include <functional>

namespace benchwarmer::testing {

// For the benchmarks. Tests time nothing.
using Stopwatch = std::chrono::steady_clock;

inline double secondsOf(const std::function<void()>& work) {
  const auto began = Stopwatch::now();
  work();
  return std::chrono::duration<double>(Stopwatch::now() - began).count();
}

}  // namespace benchwarmer::testing
