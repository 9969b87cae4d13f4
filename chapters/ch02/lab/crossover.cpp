// Add vectors of growing length on the CPU and on the GPU. Who wins, and when?
#include <algorithm>
#include <memory>

#include "chapters/ch02/contract.hpp"
#include "chapters/ch02/lab/addition.hpp"

namespace ch02 {
namespace {

using namespace lab;

// The same vectors in the host's memory, with every page already touched.
template <typename T>
struct HostCopy {
  explicit HostCopy(const Addition<T>& sum)
      : a(to_host(sum.a.data(), sum.a.size())),
        b(to_host(sum.b.data(), sum.b.size())),
        out(sum.out.size()) {}

  void verify(const T* sums, std::size_t n) const {
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < n; ++i) wrong += sums[i] != a[i] + b[i];
    expect(wrong == 0, "out is not a + b at n = " + count(n));
  }

  // Times `add(n)` for each n, until a call takes too long.
  template <typename Add>
  void sweep(const std::string& series, Add add) {
    for (const std::size_t n : sizes(64, out.size())) {
      const Timing timing =
          time({[&] { add(n); }, [&] { std::fill_n(out.data(), n, NAN); },
                [&] { verify(out.data(), n); }},
               by_host_clock);
      record(series, n, timing);
      if (timing.is_long()) break;
    }
  }

  std::vector<T> a, b, out;
};

template <typename T>
std::size_t longest() {
  return fitting(1 << 28, Addition<T>::bytes_each, Addition<T>::bytes_each);
}

template <typename T>
void add_on_cpu(const T* a, const T* b, T* out, std::size_t n, bool all_cores) {
  if (all_cores) {
#pragma omp parallel for
    for (std::size_t i = 0; i < n; ++i) out[i] = a[i] + b[i];
  } else {
    for (std::size_t i = 0; i < n; ++i) out[i] = a[i] + b[i];
  }
}

// What g++ makes of the loop when nobody asks it to optimise.
template <typename T>
#if __has_cpp_attribute(gnu::optimize)
[[gnu::optimize("O0")]]
#endif
void add_casually(const T* a, const T* b, T* out, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) out[i] = a[i] + b[i];
}

template <typename T>
void on_cpu() {
  HostCopy<T> host{Addition<T>(longest<T>())};
  const T* a = host.a.data();
  const T* b = host.b.data();
  for (const bool all_cores : {false, true}) {
    host.sweep(all_cores ? "all cores" : "one core", [&](std::size_t n) {
      add_on_cpu(a, b, host.out.data(), n, all_cores);
    });
  }
  // One run, into new memory: the system supplies each page as it is touched.
  for (const std::size_t n : sizes(64, host.out.size())) {
    if (n > 1 << 24) break;
    const auto out = std::make_unique_for_overwrite<T[]>(n);
    record("casual CPU", n,
           by_host_clock([&] { add_casually(a, b, out.get(), n); }));
    host.verify(out.get(), n);
  }
}

// The first exercise takes only floats, so doubles go to the second.
void add_on_gpu(const float* a, const float* b, float* out, std::size_t n,
                cudaStream_t on) {
  workbook::vector_add(a, b, out, n, 256, on);
}

void add_on_gpu(const double* a, const double* b, double* out, std::size_t n,
                cudaStream_t on) {
  const int blocks = static_cast<int>(n / 256 + 1);
  workbook::grid_stride_add(a, b, out, n, blocks, 256, on);
}

template <typename T>
void on_gpu() {
  const Addition<T> sum(longest<T>());
  for (const std::size_t n : sizes(64, sum.out.size())) {
    record("GPU kernel", n, time(sum.task(add_on_gpu, n), until_idle));
  }
  HostCopy<T> host(sum);
  host.sweep("GPU with copies", [&](std::size_t n) {
    copy(sum.a.data(), host.a.data(), n);
    copy(sum.b.data(), host.b.data(), n);
    add_on_gpu(sum.a.data(), sum.b.data(), sum.out.data(), n, stream());
    copy(host.out.data(), sum.out.data(), n);
    CUDA_CHECK(cudaStreamSynchronize(stream()));
  });
}

Sentences finding(const Results& results) {
  const Series kernel = results["GPU kernel"];
  const Series copying = results["GPU with copies"];
  const Point casual = (results["casual CPU"] / kernel).last();
  return {say("Against one core the GPU wins {}; with copies, {}.",
              {wins(kernel, results["one core"], "n"),
               wins(copying, results["one core"], "n")}),
          say("Against all cores it wins {}; with copies, {}.",
              {wins(kernel, results["all cores"], "n"),
               wins(copying, results["all cores"], "n")}),
          say("The casual measurement uses unoptimised CPU code on untouched "
              "pages, and leaves out the copies. By that measurement the GPU "
              "wins {}, with a speedup of {} at n = {}. Against all cores, the "
              "speedup is {}.",
              {wins(kernel, results["casual CPU"], "n"), figure(casual.value),
               count(casual.x),
               figure((results["all cores"] / kernel).at(casual.x))})};
}

const Lab experiment(
    {.number = 1,
     .name = "crossover",
     .title = "Vector add on the CPU and on the GPU",
     .x = {"n", Scale::log2},
     .parts = {{"vector_add", on_gpu<float>, "float"},
               {"grid_stride_add", on_gpu<double>, "double"},
               {"CPU", in_precision(on_cpu<float>, on_cpu<double>)}},
     .ratios = {{"one core", "GPU kernel"}, {"one core", "GPU with copies"}},
     .finding = finding});

}  // namespace
}  // namespace ch02
