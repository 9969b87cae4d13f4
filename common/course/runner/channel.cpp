#include "common/course/runner/channel.hpp"

#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <system_error>

namespace runner {
namespace {

constexpr std::size_t most_bytes_in_message = 1 << 28;

struct Header {
  Kind kind;
  std::uint32_t bytes;
};

void wake(std::atomic<std::uint32_t>& count) { syscall(SYS_futex, &count, FUTEX_WAKE, 1); }

bool has_one_core() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) == 1;
}

void publish(std::atomic<std::uint32_t>& count, std::uint32_t value,
             const std::atomic<std::uint32_t>& other_sleeps) {
  count = value;
  if (other_sleeps != 0) wake(count);
}

}  // namespace

void shared::map(int descriptor) {
  void* const start = sim::as_pointer(all.start);
  if (mmap(start, all.bytes(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, descriptor, 0) !=
      start)
    throw std::system_error(errno, std::generic_category(), "the grader cannot map its memory");
  madvise(start, all.bytes(), MADV_DONTDUMP);
  protect({sim::as_pointer(pageable.start), pageable.bytes()}, false);
}

void shared::protect(Range pages, bool is_open) {
  mprotect(const_cast<void*>(pages.start), pages.bytes,
           is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

Channel::Channel(Bank& bank, std::size_t number, End end, void (*while_waiting)())
    : out_{bank.state.cursors.at(2 * number + (end == End::judge ? 1 : 0)),
           bank.rings.at(2 * number + (end == End::judge ? 1 : 0))},
      in_{bank.state.cursors.at(2 * number + (end == End::judge ? 0 : 1)),
          bank.rings.at(2 * number + (end == End::judge ? 0 : 1))},
      while_waiting_(while_waiting) {}

void Channel::rouse_judge(Bank& bank) { wake(bank.state.cursors[2 * main_channel].written); }

void Channel::send(const Message& message) {
  const std::scoped_lock lock(sending_);
  const Header header{message.kind, static_cast<std::uint32_t>(message.bytes.size())};
  write(std::as_bytes(std::span(&header, 1)));
  write(message.bytes);
  publish(out_.cursors.written, out_.position, out_.cursors.reader_sleeps);
}

Message Channel::receive() {
  Header header{};
  read(std::as_writable_bytes(std::span(&header, 1)));
  if (header.bytes > most_bytes_in_message) throw BadMessage();
  Message message(header.kind);
  message.bytes.resize(header.bytes);
  read(message.bytes);
  return message;
}

void Channel::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const std::uint32_t read = out_.cursors.read;
    const std::size_t used = out_.position - read;
    if (used >= ring_bytes) {
      publish(out_.cursors.written, out_.position, out_.cursors.reader_sleeps);
      wait(out_.cursors.read, read, out_.cursors.writer_sleeps);
      continue;
    }
    const std::size_t at = out_.position % ring_bytes;
    const std::size_t count = std::min({bytes.size(), ring_bytes - used, ring_bytes - at});
    std::copy_n(bytes.begin(), count, &out_.bytes[at]);
    out_.position += count;
    bytes = bytes.subspan(count);
  }
}

void Channel::read(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t ready = in_.cursors.written - in_.position;
    if (ready == 0) {
      wait(in_.cursors.written, in_.position, in_.cursors.reader_sleeps);
      continue;
    }
    const std::size_t at = in_.position % ring_bytes;
    const std::size_t count = std::min({bytes.size(), ready, ring_bytes - at});
    std::copy_n(&in_.bytes[at], count, bytes.begin());
    in_.position += count;
    publish(in_.cursors.read, in_.position, in_.cursors.writer_sleeps);
    bytes = bytes.subspan(count);
  }
}

// With a GPU it stays awake for a while, since waking takes longer than many kernels.
void Channel::wait(std::atomic<std::uint32_t>& count, std::uint32_t seen,
                   std::atomic<std::uint32_t>& sleeps) const {
  using Clock = std::chrono::steady_clock;
  // A yield is slow in a container, but on one core the other process cannot run without it.
  static const int looks_between_yields = has_one_core() ? 1 : 1'000'000;
  constexpr auto time_awake = std::chrono::milliseconds(30);
  constexpr timespec nap{0, 50'000'000};
  if (shared::control().is_timed) {
    for (const auto start = Clock::now(); Clock::now() - start < time_awake; sched_yield()) {
      for (int look = 0; look < looks_between_yields; ++look) {
        if (count != seen) return;
      }
    }
  }
  sleeps = 1;
  while (count == seen) {
    syscall(SYS_futex, &count, FUTEX_WAIT, seen, &nap);
    if (count == seen) while_waiting_();
  }
  sleeps = 0;
}

}  // namespace runner
