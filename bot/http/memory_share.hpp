#pragma once

#include <atomic>
#include <cstdint>

#include "bot/http/message.hpp"

namespace benchwarmer::http {

// Caps the memory that slow clients can tie up. Small messages are not counted, so large ones
// cannot crowd them out.
struct MemoryPool {
  const int64_t smallBytes;
  const int64_t capBytes;
  std::atomic<int64_t> usedBytes = 0;
};

class MemoryShare {
 public:
  explicit MemoryShare(MemoryPool& pool) : pool_(pool) {}
  MemoryShare(const MemoryShare&) = delete;
  MemoryShare& operator=(const MemoryShare&) = delete;
  ~MemoryShare() { pool_.usedBytes -= taken_; }

  // Throws http::Error if the pool has no room.
  void resize(size_t bytes) {
    const auto wanted = static_cast<int64_t>(bytes);
    const int64_t more = (wanted > pool_.smallBytes ? wanted : 0) - taken_;
    taken_ += more;
    if ((pool_.usedBytes += more) > pool_.capBytes && more > 0) {
      throw Error(503, "too many large transfers at once");
    }
  }

 private:
  MemoryPool& pool_;
  int64_t taken_ = 0;
};

}  // namespace benchwarmer::http
