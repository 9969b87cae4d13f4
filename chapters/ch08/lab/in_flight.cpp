// Two ways to hide latency: more warps, and more loads in each thread.
#include "chapters/ch08/lab/limited_copy.hpp"
#include "common/lab/problems/softmax.hpp"

namespace ch08 {
namespace {

using namespace lab;

std::string series_of(int held) {
  return std::to_string(held) + (held == 1 ? " load" : " loads") + " a thread";
}

template <int held>
void sweep(const Matrix& matrix) {
  int threads = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&threads,
                                    cudaDevAttrMaxThreadsPerMultiProcessor, 0));
  const std::size_t n = matrix.in.size();
  for (const int warps : {4, 8, 16, 32, 48, 64}) {
    if (32 * warps > threads) break;
    const Timing timing = time(matrix.copy_task([&] {
      limited_copy<held>(matrix.in.data(), matrix.out.data(), n, warps);
    }));
    record(series_of(held), warps, gigabytes_a_second(n, timing),
           timing.spread);
  }
}

void measure() {
  const Matrix matrix(fitting(1 << 26, Matrix::bytes_each));
  sweep<1>(matrix);
  sweep<4>(matrix);
  sweep<16>(matrix);
  remark("Each copies " + count(matrix.in.size()) + " floats.");
}

Sentences finding(const Results& results) {
  const Point full = results[series_of(1)].last();
  return {
      say("With one load per thread, {} warps per multiprocessor copy {} GB/s.",
          {count(full.x), figure(full.value)}),
      say("With 16 loads per thread, 8 warps copy {} GB/s.",
          {figure(results[series_of(16)].at(8))})};
}

const Lab experiment({.number = 1,
                      .name = "in_flight",
                      .title = "A copy, with few warps and with many",
                      .x = {"warps on each multiprocessor"},
                      .value = {"GB/s"},
                      .parts = {{"copies", measure}},
                      .finding = finding});

}  // namespace
}  // namespace ch08
