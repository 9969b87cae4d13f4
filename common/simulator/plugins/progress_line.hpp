// Says on the terminal how far a long run has got. The line stands after the cursor, and goes
// before the program can print.
#pragma once

#include <chrono>

#include "common/simulator/include/observer.hpp"

namespace sim {

class ProgressLine : public Observer {
 public:
  void on_start(const Operation& operation) override;
  void on_end(const Operation& /*operation*/) override { clear(); }
  void on_call(std::string_view /*function*/) override { clear(); }
  void on_block_start(const BlockStart& start) override;
  void on_access(const Access& access) override;

 private:
  using Clock = std::chrono::steady_clock;

  void show_if_due();
  void clear();

  Clock::time_point due_ = Clock::now() + std::chrono::seconds(1);
  const Operation* kernel_ = nullptr;
  std::uint64_t launches_ = 0;
  std::uint64_t blocks_ = 0;
  std::uint64_t accesses_ = 0;
  bool is_shown_ = false;
};

}  // namespace sim
