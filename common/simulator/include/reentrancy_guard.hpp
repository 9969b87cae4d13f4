// While one of these exists, its thread has the simulator to itself, and the host's hooks are off.
#pragma once

#include <mutex>
#include <utility>

namespace sim {

class ReentrancyGuard {
 public:
  ReentrancyGuard() : lock_(mutex), was_held_(std::exchange(is_held, true)) {}
  ReentrancyGuard(const ReentrancyGuard&) = delete;
  ReentrancyGuard& operator=(const ReentrancyGuard&) = delete;
  ~ReentrancyGuard() { is_held = was_held_; }

  static inline constinit thread_local bool is_held = false;

 private:
  static inline std::recursive_mutex mutex;

  std::lock_guard<std::recursive_mutex> lock_;
  bool was_held_;
};

}  // namespace sim
