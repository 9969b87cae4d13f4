// The memory that the judge and the runner share, and the records in their messages.
//
// The runner holds a student's code, so the judge trusts nothing that it finds here.
#pragma once

#include <array>
#include <atomic>

#include "common/course/runner/message.hpp"
#include "common/simulator/include/host_events.hpp"

namespace runner {

// The calls that have led somewhere, innermost first, as offsets in the answer's library.
using Calls = std::array<std::uint32_t, 16>;  // padded with zeros

// Begins each request of the runner, and each reply to Kind::call_function. Two lists follow it:
// the basic blocks of host code that have run for the first time, and the constants that are new.
struct HostState {
  const void* stack_end;
  std::uint64_t work;      // basic blocks, since the last report
  std::uint64_t has_news;  // whether a comparison has seen new values since then
  Calls calls;
};

// Follows the HostState in a reply to Kind::call_function. After it comes the result, or a text.
enum class Outcome : std::uint32_t { returned, undefined, out_of_memory, threw_text, threw_other };

// Kind::host_accesses is a list of these.
struct PlacedAccess {
  sim::host::Access access;
  Calls calls;
};

struct Range {
  const void* start;
  std::size_t bytes;
};

// A runner that cannot go on says why here, since a signal handler cannot send a message.
struct Ending {
  enum class Cause : std::uint32_t { none, signal, exit, stall, killed, vanished };

  std::atomic<Cause> cause;
  int signal;
  const void* address;
  Calls calls;
};

// One direction of a channel. The counts are of bytes, and wrap round.
struct Cursors {
  alignas(64) std::atomic<std::uint32_t> written;
  std::atomic<std::uint32_t> reader_sleeps;
  alignas(64) std::atomic<std::uint32_t> read;
  std::atomic<std::uint32_t> writer_sleeps;
};

// Each thread of the runner has a channel to a thread of the judge.
inline constexpr std::size_t main_channel = 0;
inline constexpr std::size_t callback_channel = 1;
inline constexpr std::size_t channel_count = 66;
inline constexpr std::size_t ring_bytes = 1 << 18;

// The two processes use the first bank, and the copies that they make for a sample use the second.
struct Bank {
  struct State {
    Ending ending;
    std::atomic<bool> is_capturing;
    std::array<Cursors, 2 * channel_count> cursors;
  } state;
  alignas(4096) std::array<std::array<std::byte, ring_bytes>, 2 * channel_count> rings;
};

struct Control {
  bool is_timed;  // the work goes to a real GPU
  std::array<Bank, 2> banks;
};

// Both processes map it at one address, so a pointer into it means the same to them.
namespace shared {

inline constexpr int file = 3;  // the runner's descriptor, until it has mapped it
inline constexpr sim::Address terabyte = sim::Address{1} << 40;
inline constexpr sim::AddressRange pinned{8 * terabyte + (1 << 30), 9 * terabyte};  // or managed
inline constexpr sim::AddressRange pageable{9 * terabyte, 10 * terabyte};  // that tests lend
inline constexpr sim::AddressRange all{8 * terabyte, pageable.end};
static_assert(all.start + sizeof(Control) <= pinned.start);

// The pageable part starts closed.
void map(int descriptor);
void protect(Range pages, bool is_open);

inline Control& control() { return *static_cast<Control*>(sim::as_pointer(all.start)); }

}  // namespace shared
}  // namespace runner
