// While one of these exists, a crash or an endless loop is reported with its place.
#pragma once

namespace grading {

// These end the program. The first is safe in a signal handler.
[[noreturn]] void report_crash(int signal, const void* address);
[[noreturn]] void report_stall();

class Watchdog {
 public:
  // Only at a tiny size does too much work show that a call never ends.
  explicit Watchdog(bool is_tiny = false);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();
};

}  // namespace grading
