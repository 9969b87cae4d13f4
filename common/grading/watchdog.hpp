// While one of these exists, a crash, a call to exit or an endless loop is reported with its place.
#pragma once

namespace grading {

class Watchdog {
 public:
  // Only at a tiny size does too much work show that a call never ends.
  explicit Watchdog(bool is_tiny = false);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();
};

}  // namespace grading
