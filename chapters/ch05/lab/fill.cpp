// Fill arrays of one, two and three dimensions, on the CPU and on the GPU.
#include <algorithm>
#include <limits>
#include <random>
#include <thread>

#include "chapters/ch05/lab/grids.hpp"
#include "chapters/ch05/lab/host_api.hpp"

namespace ch05 {
namespace {

using namespace lab;

template <typename T>
std::vector<std::size_t> lengths() {
  return sizes(2, fitting(1 << 25, 2 * sizeof(T), sizeof(T)));
}

// Each core has a Mersenne Twister, and a stretch of the array. The rows of an
// array lie end to end, so the one loop serves every shape.
template <typename T>
void fill_on_cpu(std::vector<std::mt19937_64>& engines, T* out, std::size_t n) {
  constexpr int bits = std::numeric_limits<T>::digits;
  constexpr T step = T{1} / (std::uint64_t{1} << bits);
  const std::size_t cores = engines.size();
#pragma omp parallel for if (cores > 1)
  for (std::size_t core = 0; core < cores; ++core) {
    std::mt19937_64& engine = engines[core];
    const std::size_t end = n * (core + 1) / cores;
    for (std::size_t i = n * core / cores; i < end; ++i) {
      out[i] = step * static_cast<std::int64_t>(engine() >> (64 - bits));
    }
  }
}

template <typename T>
void on_cpu(const std::string& series, unsigned cores) {
  std::vector<std::mt19937_64> engines;
  for (unsigned core = 0; core < cores; ++core) {
    std::seed_seq seeds{settings().seed, static_cast<std::uint64_t>(core)};
    engines.emplace_back(seeds);
  }
  for (const std::size_t n : lengths<T>()) {
    std::vector<T> out(n);
    const Task task{[&] { fill_on_cpu(engines, out.data(), n); },
                    [&] { std::ranges::fill(out, NAN); },
                    [&] {
                      const DeviceBuffer<T> copied(n);
                      copy(copied.data(), out.data(), n);
                      expect_uniform(copied.data(), n);
                    }};
    record(series, n, time(task, by_host_clock));
  }
}

template <typename T, int dimensions>
void cpu_and_kernel() {
  for (const std::size_t n : lengths<T>()) {
    const DeviceBuffer<T> out(n);
    const GridFiller filler(extent_of(n, dimensions));
    const auto fill = [&] { filler.fill(out.data()); };
    record("XORWOW kernel", n,
           time(any_uniform(out.data(), n, fill), until_idle));

    // The casual version times the allocation and the seeding too.
    const auto from_scratch = [&] {
      const DeviceBuffer<T> fresh(n);
      GridFiller(extent_of(n, dimensions)).fill(fresh.data());
      CUDA_CHECK(cudaStreamSynchronize(stream()));
    };
    if (dimensions == 1) record("casual GPU", n, until_idle(from_scratch));
  }
  on_cpu<T>("one core", 1);
  on_cpu<T>("all cores", std::thread::hardware_concurrency());
}

template <typename T>
void by_host_api() {
  for (const std::size_t n : lengths<T>()) {
    const DeviceBuffer<T> out(n);
    record("host_uniform", n,
           time(host_uniform_task(out.data(), n), until_idle));
  }
  remark("host_uniform makes and seeds a generator in every call.");
}

void by_philox() {
  for (const std::size_t n : lengths<float>()) {
    const DeviceBuffer<float> out(n);
    record("philox_uniform", n,
           time(philox_uniform_task(out.data(), n), until_idle));
  }
}

Sentences finding(const Results& results) {
  const Series kernel = results["XORWOW kernel"];
  const Series core = results["one core"];
  const Series casual = results["casual GPU"];
  return {
      say("The kernel wins against one core {}, and against all cores {}. "
          "At n = {} it has {} times the speed of one core.",
          {wins(kernel, core, "n"), wins(kernel, results["all cores"], "n"),
           count(kernel.last().x), figure((core / kernel).last().value)}),
      say("The casual measurement also times the allocation and the seeding. "
          "By that measurement the kernel has {} times the speed, and wins {}.",
          {figure((core / casual).last().value), wins(casual, core, "n")})};
}

template <int dimensions>
Experiment filling(std::vector<Part> parts = {}) {
  parts.insert(
      parts.begin(),
      {"XORWOW and the CPU", in_precision(cpu_and_kernel<float, dimensions>,
                                          cpu_and_kernel<double, dimensions>)});
  const std::string d = std::to_string(dimensions);
  return {.number = dimensions,
          .name = "fill_" + d + "d",
          .title = "Filling a " + d + "-D array with uniform values",
          .x = {"n", Scale::log2},
          .parts = parts,
          .ratios = {{"one core", "XORWOW kernel"}},
          .finding = finding};
}

const Lab line(filling<1>({{"host_uniform", in_precision(by_host_api<float>,
                                                         by_host_api<double>)},
                           {"philox_uniform", by_philox, "float"}}));
const Lab square(filling<2>());
const Lab cube(filling<3>());

}  // namespace
}  // namespace ch05
