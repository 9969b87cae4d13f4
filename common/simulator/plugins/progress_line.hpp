// Says on the terminal how far a long run has got. The line stands after the cursor, and goes
// before the program can print.
#pragma once

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "common/simulator/include/observer.hpp"

namespace sim {

class ProgressLine : public Observer {
 public:
  void on_start(const Operation& operation) override {
    kernel_ = &operation;
    launches_ += operation.kernel.empty() ? 0 : 1;
    blocks_ = 0;
  }
  void on_end(const Operation& /*operation*/) override { clear(); }
  void on_call(std::string_view /*function*/) override { clear(); }
  void on_block_start(const BlockStart& /*start*/) override {
    ++blocks_;
    show_if_due();
  }
  void on_access(const Access& /*access*/) override {
    if (++accesses_ % 4096 == 0) show_if_due();
  }

 private:
  using Clock = std::chrono::steady_clock;

  void show_if_due() {
    if (Clock::now() < due_) return;
    due_ = Clock::now() + std::chrono::milliseconds(50);
    is_shown_ = true;
    // Saves the cursor and puts it back, with no wrapping in between.
    fmt::print(stderr,
               "\x1b"
               "7\x1b[?7l\x1b[K[launch {}, {}: block {} of {}]\x1b[?7h\x1b"
               "8",
               launches_, kernel_->kernel, blocks_, volume(kernel_->grid));
  }

  void clear() {
    if (std::exchange(is_shown_, false)) fmt::print(stderr, "\x1b[K");
  }

  Clock::time_point due_ = Clock::now() + std::chrono::seconds(1);
  const Operation* kernel_ = nullptr;
  std::uint64_t launches_ = 0;
  std::uint64_t blocks_ = 0;
  std::uint64_t accesses_ = 0;
  bool is_shown_ = false;
};

}  // namespace sim
