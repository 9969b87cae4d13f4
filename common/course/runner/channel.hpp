// Carries messages between a thread of the judge and a thread of the runner, through two rings in
// shared memory. A socket would add tens of microseconds to each CUDA call that is being timed.
#pragma once

#include <mutex>

#include "common/course/runner/protocol.hpp"

namespace runner {

class Channel {
 public:
  enum class End { judge, runner };

  // `while_waiting` is called now and then while the other end is silent.
  Channel(Bank& bank, std::size_t number, End end, void (*while_waiting)() = [] {});

  void send(const Message& message);
  Message receive();

  // Wakes the judge's main thread, so that it looks at the Ending. Safe in a signal handler.
  static void rouse_judge(Bank& bank);

 private:
  struct Ring {
    Cursors& cursors;
    std::array<std::byte, ring_bytes>& bytes;
    std::uint32_t position = 0;  // of this end
  };

  void write(std::span<const std::byte> bytes);
  void read(std::span<std::byte> bytes);
  void wait(std::atomic<std::uint32_t>& count, std::uint32_t seen,
            std::atomic<std::uint32_t>& sleeps) const;

  Ring out_;
  Ring in_;
  void (*while_waiting_)();
  std::mutex sending_;  // a new thread announces itself on the main thread's channel
};

}  // namespace runner
