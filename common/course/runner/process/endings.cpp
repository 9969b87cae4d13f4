// Tells the judge where the answer crashes, calls exit() or stops getting anywhere.
#include <execinfo.h>
#include <link.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <utility>

#include "common/course/runner/channel.hpp"
#include "common/course/runner/process/process.hpp"

namespace runner {
namespace {

// Of processor time. It is for loops inside a library, where nothing is counted.
constexpr int most_seconds_without_progress = 30;

constinit std::atomic<int> idle_seconds = 0;

// The answer is the last library that is loaded.
sim::AddressRange find_answer() {
  sim::AddressRange last;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* data) {
        auto& range = *static_cast<sim::AddressRange*>(data) = {info->dlpi_addr, info->dlpi_addr};
        for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum))
          range.end = std::max(range.end, range.start + segment.p_vaddr + segment.p_memsz);
        return 0;
      },
      &last);
  return last;
}

Calls calls_in_answer() {
  std::array<void*, 48> all{};
  const int depth = backtrace(all.data(), all.size());
  Calls calls{};
  for (std::size_t i = 0, kept = 0; std::cmp_less(i, depth) && kept < calls.size(); ++i) {
    // A return address lies just after its call, and perhaps on the next line.
    calls[kept] = offset_in_answer(static_cast<const char*>(all[i]) - 1);
    if (calls[kept] != 0) ++kept;
  }
  return calls;
}

[[noreturn]] void end(Ending::Cause cause, int signal = 0, const void* address = nullptr) {
  Ending& ending = own_bank().state.ending;
  ending.signal = signal;
  ending.address = address;
  ending.calls = calls_in_answer();
  ending.cause = cause;
  Channel::rouse_judge(own_bank());
  _exit(EXIT_FAILURE);
}

void on_signal(int signal, siginfo_t* cause, void* /*context*/) {
  if (signal != SIGPROF) end(Ending::Cause::signal, signal, cause->si_addr);
  if (++idle_seconds >= most_seconds_without_progress) end(Ending::Cause::stall);
}

void on_exit() {
  std::fflush(nullptr);  // an error macro has probably just said why
  end(Ending::Cause::exit);
}

}  // namespace

std::uint32_t offset_in_answer(const void* code) {
  static const sim::AddressRange answer = find_answer();
  return answer.holds(sim::address_of(code)) ? sim::address_of(code) - answer.start : 0;
}

Calls calls_here() { return shared::control().is_timed ? Calls() : calls_in_answer(); }

void note_progress() { idle_seconds.store(0, std::memory_order_relaxed); }

void watch_for_endings() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const itimerval each_second{{1, 0}, {1, 0}};
  setitimer(ITIMER_PROF, &each_second, nullptr);
  static bool is_inherited = false;
  if (std::exchange(is_inherited, true)) return;

  // The handlers need a stack of their own, since the crash may be the ordinary one overflowing.
  static std::array<char, 1 << 17> memory;
  const stack_t stack{memory.data(), 0, memory.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF})
    sigaction(signal, &action, nullptr);
  std::atexit(on_exit);
  void* frame = nullptr;
  backtrace(&frame, 1);  // the first one loads the unwinder, which cannot be done later
}

}  // namespace runner
