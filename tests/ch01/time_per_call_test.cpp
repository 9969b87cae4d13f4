#include <cmath>

#include "chapters/ch01/contract.hpp"
#include "common/cuda/event.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch01/topics.hpp"

using namespace grading;
using namespace ch01;

namespace {

// Work of known length: calls alternate between short and long, so that no single one is the mean.
struct TimedWork {
  long long cycles;
  long long first_call_cycles;
  int calls = 0;

  void operator()(cudaStream_t stream) {
    const long long usual = calls % 2 == 0 ? cycles / 2 : cycles * 3 / 2;
    spin(calls++ == 0 && first_call_cycles > 0 ? first_call_cycles : usual, stream);
  }
};

double true_microseconds(long long cycles, int repeats, cudaStream_t stream) {
  const workbook::Event start;
  const workbook::Event stop;
  spin(cycles, stream);
  start.record(stream);
  for (int i = 0; i < repeats; ++i) spin(cycles, stream);
  stop.record(stream);
  stop.synchronize();
  return 1000.0 * stop.milliseconds_since(start) / repeats;
}

bool near(double value, double target) { return within(value, target, target / 5); }

bool is_unsteady(long long cycles, int repeats, double truth, cudaStream_t stream) {
  const auto differs = [&](int calls) {
    return !within(true_microseconds(cycles, calls, stream), truth, truth / 10);
  };
  return !backend::is_simulator && (differs(1) || differs(repeats));
}

Finding diagnose(double result, double truth, int repeats, bool slow_start,
                 const Activity& activity) {
  const std::string text =
      fmt::format("it returns {:.4g}, but a call takes {:.4g} microseconds", result, truth);
  if (backend::is_simulator && calls_to(activity, "cudaEventElapsedTime") == 0) {
    return {host_clock, text + ".\nIt never asks for the time between two events"};
  }
  if (near(result * 1000, truth)) return {units, text + ".\nThat is the time in milliseconds"};
  if (near(result * 1e6, truth)) return {units, text + ".\nThat is the time in seconds"};
  if (near(result / 1000, truth)) return {units, text + ".\nThat is the time in nanoseconds"};
  // With few repeats, one call too many comes close to the total as well.
  if (repeats >= 4 && near(result / repeats, truth))
    return {units, text + ".\nThat is the total, not the mean"};
  if (slow_start && result > truth)
    return {warm_up, text + ".\nThe mean includes the slow first call"};
  if (within(result * repeats, 1000 * std::floor(truth * repeats / 1000), 0.001))
    return {units, text + ".\nThat is the total rounded down to whole milliseconds"};
  if (repeats >= 4 && (near(result * repeats, truth / 2) || near(result * repeats, truth * 3 / 2)))
    return {units, text + ".\nThat is the time of a single call, divided by repeats"};
  if (result >= 0 && result < truth / 10)
    return {host_clock, text + ".\nThe work runs outside the timed interval"};
  return {wrong_time, text};
}

Activity check(int repeats, bool slow_start, long long least_cycles = 400'000) {
  Trial trial("repeats = {}{}", repeats, slow_start ? " and work whose first call is slow" : "");
  const long long cycles =
      least_cycles + static_cast<long long>(trial.random().below(least_cycles));
  // Another program, or the display, may hold the GPU up: for a moment, or all the time.
  bool is_card_busy = false;
  for (int attempts_left = backend::is_simulator ? 0 : 4;; --attempts_left) {
    TimedWork work{cycles, slow_start ? 40 * cycles : 0};
    double result = 0;
    trial.run([&](cudaStream_t stream) {
      result = workbook::time_per_call(std::ref(work), repeats, stream);
    });
    expect(work.calls >= repeats,
           {wrong_time, fmt::format("the work is called only {} times", work.calls)});
    const double truth = true_microseconds(cycles, 10, trial.stream());
    if (options().sanitized || near(result, truth)) return trial.activity();
    is_card_busy = is_card_busy || is_unsteady(cycles, repeats, truth, trial.stream());
    if (attempts_left > 0) continue;
    if (is_card_busy) give_up("the same work takes different times, so the card is probably busy");
    fail(diagnose(result, truth, repeats, slow_start, trial.activity()));
  }
}

}  // namespace

TEST_CASE("time_per_call gives the mean time of a call, in microseconds", "[answers]") {
  for (const int repeats : {10, 2, 30}) check(repeats, false);
  // Well under a millisecond in all. Only the simulator's clock is steady enough for that.
  if (backend::is_simulator) check(4, false, 40'000);
}

TEST_CASE("time_per_call leaves a slow first call out", "[answers]") { check(10, true); }

TEST_CASE("time_per_call measures with events", "[technique]") {
  const Activity activity = check(4, false);
  expect_technique(calls_to(activity, "cudaEventElapsedTime") > 0,
                   {host_clock, "no events are compared"});
}

TEST_CASE("time_per_call runs a chosen case", "[.run]") {
  // An odd count would not hold as many short calls as long ones.
  const auto chosen = choose({{"pairs_of_repeats", 5, 1, 1000}, {"slow_start", 1, 0, 1}});
  check(2 * static_cast<int>(chosen[0]), chosen[1] == 1);
}
