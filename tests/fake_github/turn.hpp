#pragma once

#include "tests/fake_github/world.hpp"

namespace benchwarmer::fake {

// Holds the world's lock, and at its end waits until the webhooks so far have been answered.
class Turn {
 public:
  explicit Turn(World& world) : world_(world), lock_(world.mutex) {}
  Turn(const Turn&) = delete;
  ~Turn() {
    world_.changed.notify_all();
    world_.changed.wait(lock_, [this] { return !world_.hasUnsentDeliveries(); });
  }

  World* operator->() const { return &world_; }
  World& operator*() const { return world_; }

 private:
  World& world_;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace benchwarmer::fake
