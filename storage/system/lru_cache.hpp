#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace benchwarmer {

// Keeps the most recently used values whose sizes fit a budget. Safe from any thread.
template <typename Key, typename Value>
class LruCache {
 public:
  explicit LruCache(size_t budget) : budget_(budget) {}

  // Null if it is not there.
  std::shared_ptr<const Value> find(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = positions_.find(key);
    if (found == positions_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  std::shared_ptr<const Value> insert(const Key& key, Value&& value, size_t size) {
    auto shared = std::make_shared<const Value>(std::move(value));
    std::list<Entry> evicted;  // Freed after the lock is released.
    const std::lock_guard lock(mutex_);
    if (size > budget_ || positions_.contains(key)) return shared;
    entries_.push_front({key, shared, size});
    positions_.emplace(key, entries_.begin());
    for (used_ += size; used_ > budget_;) {
      evicted.splice(evicted.begin(), entries_, std::prev(entries_.end()));
      used_ -= evicted.front().size;
      positions_.erase(evicted.front().key);
    }
    return shared;
  }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<const Value> value;
    size_t size;
  };

  std::mutex mutex_;
  size_t budget_;
  size_t used_ = 0;
  std::list<Entry> entries_;
  std::map<Key, typename std::list<Entry>::iterator> positions_;
};

}  // namespace benchwarmer
