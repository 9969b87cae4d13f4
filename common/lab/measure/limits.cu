#include <algorithm>

#include "common/cuda/grid.hpp"
#include "common/lab/measure/arrays.hpp"
#include "common/lab/measure/graph.hpp"
#include "common/lab/measure/limits.hpp"
#include "common/lab/measure/settings.hpp"
#include "common/lab/sheet/sheet.hpp"

namespace lab {
namespace {

constexpr int block_size = 256;
constexpr int chains = 8;  // independent, so that no multiply-add waits for the one before
constexpr int unrolled = 64;

// The next two kernels store a result only if it is negative, which it never is. The compiler
// cannot know that, so it keeps the work.
__global__ void read_all(const float4* values, std::size_t n, float* sink) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  float sum = 0;
#pragma unroll 4
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    const float4 quad = values[i];
    sum += quad.x + quad.y + quad.z + quad.w;
  }
  if (sum < 0) *sink = sum;
}

__global__ void multiply_add(float factor, int rounds, float* sink) {
  float values[chains];
  for (int k = 0; k < chains; ++k) values[k] = threadIdx.x + k;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < unrolled; ++step) {
      for (float& value : values) value = value * factor + 1;
    }
  }
  float sum = 0;
  for (const float value : values) sum += value;
  if (sum < 0) *sink = sum;
}

__global__ void nothing() {}

double memory_rate() {
  const std::size_t n = fitting(1 << 28, 2 * sizeof(float));
  const DeviceBuffer<float> from(n);
  const DeviceBuffer<float> to(n);
  fill_random(from.data(), n, 0, 1);
  const auto* quads = reinterpret_cast<const float4*>(from.data());
  const int blocks = 8 * workbook::multiprocessor_count();
  const std::vector<Timing> times = time_in_turn(
      {{[&] { copy(to.data(), from.data(), n); }}, {[&] { poison(to.data(), n); }}, {[&] {
         read_all<<<blocks, block_size, 0, stream()>>>(quads, n / 4, to.data());
       }}});
  // A copy moves each byte twice: once in, and once out.
  return from.bytes() / std::min({times[0].median / 2, times[1].median, times[2].median});
}

double arithmetic_rate() {
  const DeviceBuffer<float> sink(1);
  // A few milliseconds' work, unless --max-size asks for less of everything.
  const std::size_t size = settings().max_size;
  const int blocks = std::min<int>(8 * workbook::multiprocessor_count(), size / 4096 + 1);
  const int rounds = std::min<int>(512, size / 65536 + 1);
  const Timing timing = time(
      {[&] { multiply_add<<<blocks, block_size, 0, stream()>>>(0.999F, rounds, sink.data()); }});
  return 2.0 * blocks * block_size * rounds * unrolled * chains / timing.median;
}

double kernel_cost() {
  constexpr int kernels = 1000;
  const Graph graph([] { nothing<<<1, 1, 0, stream()>>>(); }, kernels);
  return time({[&] { graph.replay(); }}).median / kernels;
}

}  // namespace

const Limits& limits() {
  static const Limits measured{memory_rate(), arithmetic_rate(), kernel_cost()};
  return measured;
}

Floor floor_of(const Needs& needs) {
  if (settings().once) return {};
  const auto [bytes, flops, kernel] = limits();
  return std::max({Floor{needs.bytes / bytes, figure(bytes / 1e9) + " GB/s"},
                   Floor{needs.flops / flops, figure(flops / 1e12) + " TFLOP/s"},
                   Floor{needs.kernels * kernel, duration(kernel) + " a kernel"}},
                  [](const Floor& a, const Floor& b) { return a.seconds < b.seconds; });
}

}  // namespace lab
