// Time each rung of the ladder against the length of the vectors.
#include <algorithm>

#include "chapters/ch03/lab/dot_product.hpp"

namespace ch03 {
namespace {

using namespace lab;

template <typename T, Rung rung>
void climb(const std::string& series) {
  const DotProduct<T> dot(fitting(1 << 28, DotProduct<T>::bytes_each));
  for_each_size<rung>(dot.a.size(), [&](std::size_t n) {
    record(series, n, time(dot.template task<rung>(n)));
  });
}

// Short runs are summed in vector registers, and their sums in double.
template <typename T>
double dot_on_cpu(const T* a, const T* b, std::size_t n, bool all_cores) {
  constexpr std::size_t run = 4096;
  double total = 0;
#pragma omp parallel for reduction(+ : total) if (all_cores)
  for (std::size_t first = 0; first < n; first += run) {
    const std::size_t end = std::min(n, first + run);
    T sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t i = first; i < end; ++i) sum += a[i] * b[i];
    total += sum;
  }
  return total;
}

template <typename T>
void baselines() {
  climb<T, Rung::cublas>("cuBLAS");

  constexpr std::size_t bytes_each = DotProduct<T>::bytes_each;
  const DotProduct<T> dot(fitting(1 << 26, bytes_each, bytes_each));
  const std::vector<T> a = to_host(dot.a.data(), dot.a.size());
  const std::vector<T> b = to_host(dot.b.data(), dot.b.size());
  for (const bool all_cores : {false, true}) {
    for (const std::size_t n : sizes(1 << 8, a.size(), 4)) {
      double sum = NAN;
      const Task task{
          [&] { sum = dot_on_cpu(a.data(), b.data(), n, all_cores); },
          [&] { sum = NAN; },
          [&] {
            expect(std::abs(sum / dot.exact(n) - 1) <= dot.tolerance,
                   "the CPU's sum is wrong");
          }};
      record(all_cores ? "all cores" : "one core", n,
             time(task, by_host_clock));
    }
  }
}

Sentences finding(const Results& results) {
  Sentences sentences;
  for (const char* rung :
       {"atomic_dot", "tree_dot", "fast_dot", "repeatable_dot"}) {
    const Point ratio = (results[rung] / results["cuBLAS"]).last();
    sentences.push_back(say("At n = {}, {} takes {} times as long as cuBLAS.",
                            {count(ratio.x), rung, figure(ratio.value)}));
  }
  sentences.push_back(
      say("With the vectors already on the card, fast_dot wins against one "
          "core {}, and against all cores {}.",
          {wins(results["fast_dot"], results["one core"], "n"),
           wins(results["fast_dot"], results["all cores"], "n")}));
  return sentences;
}

template <typename T, Rung rung>
Part part(const std::string& exercise) {
  return {exercise, [=] { climb<T, rung>(exercise); }, type_name<T>};
}

const Lab experiment({.number = 1,
                      .name = "ladder",
                      .title = "The dot product, rung by rung",
                      .x = {"n", Scale::log2},
                      .parts = {part<float, Rung::atomic>("atomic_dot"),
                                part<float, Rung::tree>("tree_dot"),
                                part<float, Rung::fast>("fast_dot"),
                                part<double, Rung::fast>("fast_dot"),
                                part<float, Rung::repeatable>("repeatable_dot"),
                                {"cuBLAS and the CPU",
                                 in_precision(baselines<float>,
                                              baselines<double>)}},
                      .finding = finding});

}  // namespace
}  // namespace ch03
