// Time one kernel of growing length, with and without waiting for it.
#include "chapters/ch01/contract.hpp"
#include "chapters/ch01/lab/kernels.hpp"

namespace ch01 {
namespace {

using namespace lab;

constexpr std::uint32_t start = 1;

std::vector<std::size_t> lengths() { return sizes(4, 1 << 18, 4); }

Task churning(std::uint32_t* value, std::size_t rounds) {
  std::uint32_t wanted = start;
  for (std::size_t round = 0; round < rounds; ++round)
    wanted = xorshift(wanted);
  return {[=] { churn(value, rounds, stream()); },
          [=] { copy(value, &start, 1); },
          [=] { expect(to_host(value, 1)[0] == wanted, "a round was lost"); }};
}

void on_the_host() {
  const DeviceBuffer<std::uint32_t> value(1);
  for (const std::size_t rounds : lengths()) {
    const Task task = churning(value.data(), rounds);
    record("casual: no wait", rounds, time(task, by_host_clock));
    record("host clock, waiting", rounds, time(task, until_idle));
  }
}

void with_the_exercise() {
  const DeviceBuffer<std::uint32_t> value(1);
  copy(value.data(), &start, 1);
  for (const std::size_t rounds : lengths()) {
    const auto work = [&](cudaStream_t on) { churn(value.data(), rounds, on); };
    const double said = workbook::time_per_call(work, 10, stream()) / 1e6;
    // A short kernel's time depends on how it is queued. A long one's does not.
    const double seen = time(churning(value.data(), rounds)).median;
    expect(said > 0 && (seen < 5e-4 || (said > seen / 2 && said < seen * 2)),
           "it gives " + duration(said) + " for a kernel of " + duration(seen));
    record("time_per_call", rounds, said);
  }
}

Sentences finding(const Results& results) {
  return {
      say("A clock that stops without waiting says {} for a kernel that takes "
          "{}: it has timed only the launch call.",
          {duration(results["casual: no wait"].last().value),
           duration(results["host clock, waiting"].last().value)})};
}

const Lab experiment({.number = 2,
                      .name = "stopwatch",
                      .title = "Stopping the clock too soon",
                      .x = {"rounds in the kernel", Scale::log2},
                      .parts = {{"host clock", on_the_host},
                                {"time_per_call", with_the_exercise}},
                      .finding = finding});

}  // namespace
}  // namespace ch01
