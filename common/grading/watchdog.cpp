#include "common/grading/watchdog.hpp"

#include <sys/time.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "common/grading/backend.hpp"
#include "common/grading/options.hpp"
#include "common/grading/report.hpp"

namespace grading {
namespace {

// The simulator is given processor time, so that a busy machine fails nobody.
constexpr int seconds_without_progress = 5;
constexpr int seconds_on_simulator = 10;
constexpr int seconds_on_gpu = 20;
constexpr int seconds_under_sanitizer = 120;

struct Watch {
  bool active = false;
  int seconds = 0;
  int seconds_in_launch = 0;
  int seconds_in_block = 0;
  sim::Progress progress = {};
} watch;

[[noreturn]] void stop(const char* topic, const char* text) {
  report_last_words("died", topic, text);
}

void on_simulated_second() {
  const sim::Progress now = backend::progress();
  watch.seconds_in_launch =
      now.launches == watch.progress.launches ? watch.seconds_in_launch + 1 : 0;
  watch.seconds_in_block = now.blocks == watch.progress.blocks ? watch.seconds_in_block + 1 : 0;
  watch.progress = now;
  if (watch.seconds_in_block >= seconds_without_progress) {
    stop("endless-loop", now.in_kernel ? "a thread never finishes" : "the call never returns");
  }
  if (watch.seconds < seconds_on_simulator || watch.seconds_in_block > 0) return;
  // Blocks are being finished. Either one launch is vast, or the host keeps making new ones.
  if (watch.seconds_in_launch > 0) report_last_words("too_slow", "", "");
  if (watch.seconds >= 2 * seconds_on_simulator) {
    stop("endless-loop", "the call keeps launching kernels, and never returns");
  }
}

void on_second(int /*signal*/, siginfo_t* /*cause*/, void* /*context*/) {
  ++watch.seconds;
  if (backend::is_simulator) return on_simulated_second();
  if (watch.seconds >= (options().sanitized ? seconds_under_sanitizer : seconds_on_gpu)) {
    stop("endless-loop", "the work is still not finished at the time limit");
  }
}

void on_crash(int signal, siginfo_t* cause, void* /*context*/) {
  if (signal == SIGSEGV && backend::is_device_address(cause->si_addr)) {
    stop("device-pointer", "host code touches device memory");
  }
  stop("crash", signal == SIGFPE    ? "the program crashes, dividing an integer by zero"
                : signal == SIGABRT ? "the program aborts"
                                    : "the program crashes, on a bad pointer or a full stack");
}

void on_exit() {
  if (!watch.active) return;
  std::fflush(nullptr);  // an error macro has probably just said why
  stop("exit", "the code calls exit(), which ends the test before it has an answer");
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

Watchdog::Watchdog() {
  if (options().debugging) return;
  // The handlers need a stack of their own, since the crash may be the ordinary one overflowing.
  static std::array<char, 1 << 17> memory;
  const stack_t stack{memory.data(), 0, memory.size()};
  sigaltstack(&stack, nullptr);
  [[maybe_unused]] static const int registered = std::atexit(on_exit);
  backend::trace();  // the first one loads the unwinder, which a handler may not do

  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) handle(signal, on_crash);
  for (const int signal : {SIGPROF, SIGALRM}) handle(signal, on_second);
  watch = {.active = true, .progress = backend::progress()};
  set_timer(1);
}

Watchdog::~Watchdog() {
  set_timer(0);
  watch.active = false;
}

}  // namespace grading
