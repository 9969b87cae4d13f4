// benchmark WORKLOAD SCALE
//
// Runs one solution on the simulator, with every check on. Prints the processor seconds of the
// call, the megabytes of its data, the process's peak megabytes, and a checksum of the answer.
#include <fmt/format.h>
#include <sys/resource.h>

#include <ctime>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "chapters/ch02/contract.hpp"
#include "chapters/ch03/contract.hpp"
#include "chapters/ch04/contract.hpp"
#include "chapters/ch05/contract.hpp"
#include "common/cuda/device_buffer.hpp"

using namespace workbook;

namespace {

struct Workload {
  std::size_t inputs;
  std::size_t outputs;
  std::function<void(const float*, float*)> run;
};

Workload workload(const std::string& name, std::size_t scale) {
  const std::size_t n = scale << 22;
  const std::size_t cases = scale * 1024;
  constexpr std::size_t variables = 256;
  const std::map<std::string, Workload> all{
      {"vector_add", {n, n, [=](auto in, auto out) { vector_add(in, in, out, n, 256, nullptr); }}},
      {"tree_dot", {n, 1, [=](auto in, auto out) { tree_dot(in, in, out, n, 256, nullptr); }}},
      {"tiled_gram",
       {cases * variables, variables * variables,
        [=](auto in, auto out) { tiled_gram(in, out, cases, variables, nullptr); }}},
      {"fast_gram",
       {cases * variables, variables * variables,
        [=](auto in, auto out) { fast_gram(in, out, cases, variables, nullptr); }}},
      {"philox_uniform", {1, n, [=](auto, auto out) { philox_uniform(out, n, 1, 0, nullptr); }}}};
  return all.at(name);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: benchmark WORKLOAD SCALE");
  const Workload chosen = workload(argv[1], std::stoul(argv[2]));
  std::vector<float> values(std::max(chosen.inputs, chosen.outputs));
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(i * 2654435761 >> 20 & 1);
  DeviceBuffer<float> in(chosen.inputs);
  DeviceBuffer<float> out(chosen.outputs);
  CUDA_CHECK(cudaMemcpy(in.data(), values.data(), in.bytes(), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaDeviceSynchronize());

  const std::clock_t start = std::clock();
  chosen.run(in.data(), out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

  CUDA_CHECK(cudaMemcpy(values.data(), out.data(), out.bytes(), cudaMemcpyDeviceToHost));
  double checksum = 0;
  for (std::size_t i = 0; i < chosen.outputs; ++i)
    checksum += values[i] * static_cast<double>(1 + i % 7);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:.3f} {:.1f} {:.1f} {:.0f}\n", seconds,
             static_cast<double>(in.bytes() + out.bytes()) / (1 << 20),
             static_cast<double>(usage.ru_maxrss) / 1024, checksum);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
