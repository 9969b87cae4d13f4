// benchmark WORKLOAD SCALE
//
// Runs one solution on the simulator, with every check on. Prints the processor seconds of the
// call, the megabytes of its data, the process's peak megabytes, and a checksum of the answer's
// bits.
#include <fmt/format.h>
#include <sys/resource.h>

#include <bit>
#include <cstdint>
#include <ctime>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "chapters/ch02/contract.hpp"
#include "chapters/ch03/contract.hpp"
#include "chapters/ch04/contract.hpp"
#include "chapters/ch05/contract.hpp"
#include "chapters/ch10/contract.hpp"
#include "chapters/ch11/contract.hpp"
#include "common/cuda/device_buffer.hpp"

namespace workbook {
void half_matvec(const __half* weights, const __half* x, float* y, int rows, int columns);
}

using namespace workbook;

namespace {

using Word = std::uint32_t;

// Sums of these are exact in any order.
Word zero_or_one(std::size_t i) {
  return std::bit_cast<Word>(static_cast<float>(i * 2654435761 >> 20 & 1));
}

// Of either sign, and from 0.5 to 2 in magnitude.
Word two_halves(std::size_t i) {
  return (i * i * 0x9e3779b97f4a7c15 >> 32 & 0x87ff87ff) | 0x38003800;
}

struct Workload {
  std::size_t inputs;  // these two count words
  std::size_t outputs;
  std::function<void(const float*, float*)> run;
  Word (*input)(std::size_t) = zero_or_one;
};

const __half* halves(const float* words) { return reinterpret_cast<const __half*>(words); }

Workload attention_on_halves(int heads) {
  constexpr int length = 256;
  constexpr int width = 64;
  const std::size_t words = std::size_t{length} * width / 2 * heads;
  const auto run = [=](const float* in, float* out) {
    fast_attention(halves(in), halves(in + words), halves(in + 2 * words),
                   reinterpret_cast<__half*>(out), heads, length, width, false, nullptr);
  };
  return {3 * words, words, run, two_halves};
}

constexpr int columns = 4096;

Workload product_on_halves(int rows) {
  const std::size_t weights = std::size_t{columns} / 2 * rows;
  const auto run = [=](const float* in, float* out) {
    half_matvec(halves(in), halves(in + weights), out, rows, columns);
  };
  return {weights + columns / 2, static_cast<std::size_t>(rows), run, two_halves};
}

Workload product_on_nibbles(int rows) {
  const std::size_t weights = std::size_t{columns} / 8 * rows;
  const std::size_t scales = std::size_t{columns} / int4_group / 2 * rows;
  const auto run = [=](const float* in, float* out) {
    int4_matvec(reinterpret_cast<const Word*>(in), halves(in + weights),
                halves(in + weights + scales), out, rows, columns, nullptr);
  };
  return {weights + scales + columns / 2, static_cast<std::size_t>(rows), run, two_halves};
}

Workload workload(const std::string& name, int scale) {
  const std::size_t n = (std::size_t{1} << 22) * scale;
  const std::size_t cases = std::size_t{1024} * scale;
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
      {"philox_uniform", {1, n, [=](auto, auto out) { philox_uniform(out, n, 1, 0, nullptr); }}},
      {"fast_attention", attention_on_halves(64 * scale)},
      {"half_matvec", product_on_halves(8192 * scale)},
      {"int4_matvec", product_on_nibbles(8192 * scale)}};
  return all.at(name);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: benchmark WORKLOAD SCALE");
  const Workload chosen = workload(argv[1], std::stoi(argv[2]));
  std::vector<Word> values(std::max(chosen.inputs, chosen.outputs));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = chosen.input(i);
  DeviceBuffer<float> in(chosen.inputs);
  DeviceBuffer<float> out(chosen.outputs);
  CUDA_CHECK(cudaMemcpy(in.data(), values.data(), in.bytes(), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaDeviceSynchronize());

  const std::clock_t start = std::clock();
  chosen.run(in.data(), out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

  CUDA_CHECK(cudaMemcpy(values.data(), out.data(), out.bytes(), cudaMemcpyDeviceToHost));
  Word checksum = 0;
  for (std::size_t i = 0; i < chosen.outputs; ++i)
    checksum = std::rotl(checksum, 5) * 2654435761U + values[i];
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:.3f} {:.1f} {:.1f} {}\n", seconds,
             static_cast<double>(in.bytes() + out.bytes()) / (1 << 20),
             static_cast<double>(usage.ru_maxrss) / 1024, checksum);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
