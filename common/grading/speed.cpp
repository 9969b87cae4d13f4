#include "common/grading/speed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "common/cuda/check.hpp"
#include "common/grading/probes.hpp"
#include "common/grading/report.hpp"
#include "common/support/figures.hpp"

namespace grading {
namespace {

constexpr int repeats = 5;
constexpr int attempts = 3;
constexpr double seconds_for_a_rival = 1;  // a slow one is repeated less often

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double time_once(const Rival& rival) {
  const auto start = std::chrono::steady_clock::now();
  rival.run();
  CUDA_CHECK(cudaDeviceSynchronize());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The calls follow each other directly. After a pause a library can take 0.1 ms to launch its
// kernel, and the student's clock leaves that time out.
std::vector<double> time_repeatedly(const Rival& rival) {
  wake_gpu();
  const double warm_up = time_once(rival);
  std::vector<double> times(
      std::clamp(static_cast<int>(seconds_for_a_rival / warm_up), 1, repeats));
  for (double& time : times) time = time_once(rival);
  return times;
}

}  // namespace

Pace judge_pace(std::vector<double> student, std::vector<double> rival, double share) {
  const double allowed = median(std::move(rival)) / share;
  if (std::ranges::min(student) > allowed) return Pace::too_slow;
  return median(std::move(student)) <= allowed ? Pace::fast_enough : Pace::unclear;
}

void expect_speed(const std::function<double()>& timed_call, const std::vector<Rival>& rivals,
                  const Workload& workload) {
  timed_call();  // warm-up
  for (int attempt = 1; attempt <= attempts; ++attempt) {
    std::vector<double> student(repeats);
    std::ranges::generate(student, timed_call);
    const auto rate = [&](const std::vector<double>& times) {
      return fmt::format("{} {}", sys::figure(workload.amount / median(times)), workload.unit);
    };

    std::string summary = rate(student);
    bool clear = true;
    for (const Rival& rival : rivals) {
      const std::vector<double> times = time_repeatedly(rival);
      const std::string comparison =
          fmt::format("{} times the speed of {} ({})", sys::figure(median(times) / median(student)),
                      rival.name, rate(times));
      const Pace pace = judge_pace(student, times, rival.share);
      expect(pace != Pace::too_slow,
             {topic::too_slow, fmt::format("it reaches {}, which is {}; it needs {} times",
                                           rate(student), comparison, rival.share)},
             kind::speed);
      clear = clear && pace == Pace::fast_enough;
      summary += ", " + comparison;
    }
    if (clear) return note(summary);
  }
  give_up("the times vary too much to tell; is something else using the GPU?");
}

std::size_t fitting(std::size_t count, std::size_t bytes_each) {
  std::size_t available = 0;
  std::size_t total = 0;
  CUDA_CHECK(cudaMemGetInfo(&available, &total));
  while (count * bytes_each > available / 2) count /= 2;
  return count;
}

void wake_gpu() {
  spin(20'000'000, nullptr);
  CUDA_CHECK(cudaDeviceSynchronize());
}

}  // namespace grading
