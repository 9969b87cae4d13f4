// How many bytes can the CPU copy there and back while the GPU does nothing?
#include <algorithm>
#include <cstring>
#include <numeric>

#include "chapters/ch01/lab/kernels.hpp"

namespace ch01 {
namespace {

using namespace lab;

void measure() {
  int value = 0;
  const Timing empty_trip = round_trip(&value);
  for (const std::size_t bytes : sizes(1 << 10, 1 << 24)) {
    std::vector<unsigned char> here(bytes);
    std::vector<unsigned char> there(bytes);
    std::iota(here.begin(), here.end(), 0);
    const Task task{[&] {
                      std::memcpy(there.data(), here.data(), bytes);
                      // Or the compiler would see that the way back is idle.
                      asm volatile("" : : : "memory");
                      std::memcpy(here.data(), there.data(), bytes);
                    },
                    [&] { std::ranges::fill(there, 0); },
                    [&] { expect(here == there, "the copy differs"); }};
    record("memcpy, there and back", bytes, time(task, by_host_clock));
    record("GPU, 4 bytes each way", bytes, empty_trip);
  }
}

Sentences finding(const Results& results) {
  const Series gpu = results["GPU, 4 bytes each way"];
  // Scale up from the largest copy that is over before the round trip.
  double bytes = NAN;
  for (const Point& ratio : (results["memcpy, there and back"] / gpu).points) {
    if (ratio.value <= 1) bytes = ratio.x / ratio.value;
  }
  return {
      say("In the {} of an empty round trip to the GPU, one core copies about "
          "{} kB there and back. Below that size, the CPU is faster for any "
          "job as cheap as a copy.",
          {duration(gpu.first().value), figure(bytes / 1e3)})};
}

const Lab experiment({.number = 3,
                      .name = "break_even",
                      .title = "What the CPU copies during one round trip",
                      .x = {"bytes", Scale::log2},
                      .parts = {{"copies", measure}},
                      .finding = finding});

}  // namespace
}  // namespace ch01
