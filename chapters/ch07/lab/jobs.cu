#include "chapters/ch07/lab/jobs.hpp"
#include "common/lab/measure/loops.cuh"

namespace ch07 {
namespace {

using namespace lab;

// SplitMix64, as a function of the index.
__device__ std::uint32_t random_word(std::uint64_t seed, std::size_t i) {
  std::uint64_t bits = seed + (i + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return static_cast<std::uint32_t>(bits >> 32);
}

// Random words below `limit`.
template <typename T>
void fill_below(T* values, std::size_t n, std::uint64_t limit) {
  const std::uint64_t seed = settings().seed;
  tabulate(values, n, [=] __device__(std::size_t i) {
    return random_word(seed, i) % limit;
  });
}

// If every step from one sum to the next is right, then so is every sum.
bool is_scan(const std::uint32_t* in, const std::uint32_t* out, std::size_t n) {
  return sum_over(n, [=] __device__(std::size_t i) {
           return out[i] - (i == 0 ? 0 : out[i - 1]) != in[i];
         }) == 0;
}

bool is_copy(const std::uint32_t* in, const std::uint32_t* out, std::size_t n) {
  return sum_over(
             n, [=] __device__(std::size_t i) { return out[i] != in[i]; }) == 0;
}

__global__ void count_directly(const std::uint8_t* values, std::uint32_t* bins,
                               std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[values[i]], 1);
}

}  // namespace

void direct_histogram(const std::uint8_t* values, std::uint32_t* bins,
                      std::size_t n, cudaStream_t stream) {
  CUDA_CHECK(cudaMemsetAsync(bins, 0, 256 * sizeof *bins, stream));
  count_directly<<<n / 256 + 1, 256, 0, stream>>>(values, bins, n);
  CUDA_CHECK(cudaGetLastError());
}

Counting::Counting(std::size_t n, unsigned distinct) : values_(n) {
  fill_below(values_.data(), n, distinct);
  direct_histogram(values_.data(), bins_.data(), n, stream());
  expected_ = to_host(bins_.data(), bins_.size());
}

Task Counting::task(Histogram histogram) const {
  return {[this, histogram] {
            histogram(values_.data(), bins_.data(), values_.size(), stream());
          },
          [this] { poison(bins_.data(), bins_.size()); },
          [this] {
            expect(to_host(bins_.data(), bins_.size()) == expected_,
                   "the bins are wrong");
          }};
}

Scanning::Scanning(std::size_t size)
    : in_(size), out_(size), scratch_(workbook::scan_scratch_bytes(size)) {
  fill_below(in_.data(), size, std::uint64_t{1} << 32);
}

Task Scanning::checked(const Action& run, std::size_t n) const {
  return {run, [this, n] { poison(out_.data(), n); },
          [this, n] {
            expect(is_scan(in_.data(), out_.data(), n), "a sum is wrong");
          }};
}

Task Scanning::task(decltype(&workbook::scan) scan, std::size_t n) const {
  const auto run = [this, scan, n] {
    scan(in_.data(), out_.data(), n, scratch_.data(), stream());
  };
  return checked(run, n);
}

Task Scanning::by_library(std::size_t n) const {
  return checked(
      [this, n] { library_scan(in_.data(), out_.data(), n, stream()); }, n);
}

Task Scanning::copying(std::size_t n) const {
  return {[this, n] { copy(out_.data(), in_.data(), n); },
          [this, n] { poison(out_.data(), n); },
          [this, n] {
            expect(is_copy(in_.data(), out_.data(), n), "the copy is wrong");
          }};
}

Compacting::Compacting(std::size_t n)
    : in_(n), out_(n), scratch_(workbook::scan_scratch_bytes(n)) {
  fill_random(in_.data(), n, -1, 1);
  expected_ = to_host(in_.data(), n);
  std::erase_if(expected_, [](float value) { return value <= 0; });
}

Task Compacting::checked(const Action& run) const {
  return {run,
          [this] {
            poison(out_.data(), out_.size());
            poison(count_.data(), 1);
          },
          [this] {
            expect(to_host(count_.data(), 1)[0] == expected_.size(),
                   "the count is wrong");
            expect(to_host(out_.data(), expected_.size()) == expected_,
                   "the kept values are wrong");
          }};
}

Task Compacting::task(decltype(&workbook::compact) compact) const {
  return checked([this, compact] {
    compact(in_.data(), out_.data(), count_.data(), in_.size(), 0,
            scratch_.data(), stream());
  });
}

Task Compacting::by_library() const {
  return checked([this] {
    library_compact(in_.data(), out_.data(), count_.data(), in_.size(), 0,
                    stream());
  });
}

}  // namespace ch07
