// Does the block size matter? Try a short vector and a long one.
#include "chapters/ch02/contract.hpp"
#include "chapters/ch02/lab/addition.hpp"
#include "tests/ch02/rivals.hpp"

namespace ch02 {
namespace {

using namespace lab;

constexpr std::size_t bytes_each = Addition<float>::bytes_each;
constexpr int block_sizes[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024};

Timing with_blocks_of(int block_size, const Addition<float>& sum) {
  const auto add = [=](const float* a, const float* b, float* out,
                       std::size_t n, cudaStream_t on) {
    workbook::vector_add(a, b, out, n, block_size, on);
  };
  return time(sum.task(add, sum.out.size()));
}

void short_vector() {
  // One more than a power of two, so the last block is nearly empty.
  const Addition<float> sum(fitting(1 << 13) + 1);
  for (const int block_size : block_sizes) {
    record("vector_add", block_size, with_blocks_of(block_size, sum));
  }
  remark(say("There are {} floats.", {count(sum.out.size())}));
}

void record_rate(const std::string& series, int block_size,
                 const Addition<float>& sum, const Timing& timing) {
  const double bytes = 1.0 * sum.out.size() * bytes_each;
  record(series, block_size, bytes / timing.median / 1e9, timing.spread);
}

void long_vector() {
  const Addition<float> sum(fitting(1 << 28, bytes_each));
  for (const int block_size : block_sizes) {
    if (block_size < 8) continue;  // slower in proportion, and long to wait for
    record_rate("vector_add", block_size, sum, with_blocks_of(block_size, sum));
  }
  remark(say("There are {} floats.", {count(sum.out.size())}));
}

// These choose a block size for themselves, so they are drawn as level lines.
void level(const std::string& series, Addition<float>::Function add) {
  const Addition<float> sum(fitting(1 << 28, bytes_each));
  const Timing timing = time(sum.task(add, sum.out.size()));
  for (const int end : {8, 1024}) record_rate(series, end, sum, timing);
}

Sentences short_finding(const Results& results) {
  const Series times = results["vector_add"];
  return {
      say("Blocks of 32 take {} and blocks of 1,024 take {}. For a vector this "
          "short, nearly all the time is launch overhead.",
          {duration(times.at(32)), duration(times.at(1024))})};
}

Sentences long_finding(const Results& results) {
  const Series rates = results["vector_add"];
  return {say("Blocks of {} are best, at {} GB/s; blocks of 32 reach {}.",
              {count(rates.highest().x), figure(rates.highest().value),
               figure(rates.at(32))}),
          say("With 16 bytes per thread, fast_add reaches {}.",
              {figure(results["fast_add"].first().value)}),
          say("CUB reaches {}.", {figure(results["CUB"].first().value)})};
}

const Lab on_short({.number = 2,
                    .name = "block_size_short",
                    .title = "Block size, on a short vector",
                    .x = {"block size", Scale::log2},
                    .value = {"time", Scale::linear},
                    .parts = {{"vector_add", short_vector}},
                    .finding = short_finding});

const Lab on_long({.number = 3,
                   .name = "block_size_long",
                   .title = "Block size, on a long vector",
                   .x = {"block size", Scale::log2},
                   .value = {"GB/s"},
                   .parts = {{"vector_add", long_vector},
                             {"fast_add",
                              [] { level("fast_add", workbook::fast_add); }},
                             {"CUB", [] { level("CUB", library_add); }}},
                   .finding = long_finding});

}  // namespace
}  // namespace ch02
