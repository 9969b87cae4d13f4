#include "common/grading/watchdog.hpp"

#include <sys/time.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "common/grading/backend.hpp"
#include "common/grading/options.hpp"
#include "common/grading/report.hpp"
#include "common/grading/sampling.hpp"

namespace grading {
namespace {

// On the simulator the limits count work, so that a busy machine fails nobody. Processor time is
// left for loops inside a library, where nothing is counted.
constexpr std::uint64_t most_work_of_run = 4'000'000'000;
constexpr std::uint64_t most_tiny_calls = 50'000;
constexpr std::uint64_t most_repeats = 200;
constexpr int seconds_without_work = 30;
constexpr int seconds_on_gpu = 20;
constexpr int seconds_under_sanitizer = 120;

struct Watch {
  bool is_tiny = false;
  int seconds = 0;
  std::uint64_t latest_work = 0;
  sim::Progress half_way = {};
} watch;

[[noreturn]] void stop(const Topic& topic, const char* text) {
  report_last_words(sim::EventType::died, topic.c_str(), text);
}

// `symptom` is null if the call was getting somewhere.
[[noreturn]] void run_out(const char* symptom) {
  backend::leave_sample(sim::ChildStatus::inconclusive, "it is too much work to simulate");
  if (watch.is_tiny && symptom != nullptr) stop(topic::endless_loop, symptom);
  report_last_words(sim::EventType::too_slow, "", "");
}

void on_excess() {
  const sim::Progress now = backend::progress();
  backend::limit_work(UINT64_MAX, nullptr);
  // At any size: nothing that could end the host's loop has changed.
  if (now.repeats > most_repeats && now.blocks == watch.half_way.blocks)
    stop(topic::endless_loop, "the call makes the same launch over and over, and never returns");
  if (now.work > most_work_of_run) run_out(nullptr);
  const std::uint64_t calls = now.calls - watch.half_way.calls;
  if (calls > most_tiny_calls) run_out("the call keeps calling CUDA, and never returns");
  if (calls > 0 || now.blocks != watch.half_way.blocks) run_out(nullptr);
  if (now.in_kernel) run_out("a thread never finishes");
  report_stall();
}

void on_half_way() {
  watch.half_way = backend::progress();
  backend::limit_work(std::min(watch.half_way.work + options().most_work / 2, most_work_of_run),
                      on_excess);
}

void on_second(int /*signal*/, siginfo_t* /*cause*/, void* /*context*/) {
  ++watch.seconds;
  if (backend::is_simulator) {
    if (std::exchange(watch.latest_work, backend::progress().work) != watch.latest_work)
      watch.seconds = 0;
    if (watch.seconds >= seconds_without_work) run_out("the call never returns");
  } else if (watch.seconds >= (options().sanitized ? seconds_under_sanitizer : seconds_on_gpu)) {
    if (options().is_large) run_out(nullptr);
    stop(topic::endless_loop, "the work is still not finished at the time limit");
  }
}

void on_crash(int signal, siginfo_t* cause, void* /*context*/) {
  report_crash(signal, cause->si_addr);
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigaction(signal, &action, nullptr);
}

void set_timer(long seconds) {
  const itimerval timer{{seconds, 0}, {seconds, 0}};
  setitimer(backend::is_simulator ? ITIMER_PROF : ITIMER_REAL, &timer, nullptr);
}

}  // namespace

void report_crash(int signal, const void* address) {
  if (signal == SIGSEGV && backend::is_device_address(address))
    stop(topic::device_pointer, "host code touches device memory");
  stop(topic::crash, signal == SIGFPE ? "the program crashes, dividing an integer by zero"
                     : signal == SIGABRT
                         ? "the program aborts"
                         : "the program crashes, because of a bad pointer or a stack overflow");
}

// Only the simulator's slowness excuses a large case, and it has no part in host code.
void report_stall() {
  backend::leave_sample(sim::ChildStatus::inconclusive, "it is too much work to simulate");
  stop(topic::endless_loop, "the call never returns");
}

Watchdog::Watchdog(bool is_tiny) {
  if (options().debugging) return;
  // The handlers need a stack of their own, since the crash may be the ordinary one overflowing.
  static std::array<char, 1 << 17> memory;
  const stack_t stack{memory.data(), 0, memory.size()};
  sigaltstack(&stack, nullptr);
  backend::trace();  // the first one loads the unwinder, which a handler may not do

  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) handle(signal, on_crash);
  for (const int signal : {SIGPROF, SIGALRM}) handle(signal, on_second);
  watch = {.is_tiny = is_tiny};
  backend::limit_work(
      std::min(backend::progress().work + options().most_work / 2, most_work_of_run), on_half_way);
  set_timer(1);
}

Watchdog::~Watchdog() {
  set_timer(0);
  backend::limit_work(UINT64_MAX, nullptr);
}

}  // namespace grading
