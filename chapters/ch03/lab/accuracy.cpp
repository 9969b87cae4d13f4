// How far is each rung's sum in float from the same sum in double?
#include <set>

#include "chapters/ch03/lab/dot_product.hpp"

namespace ch03 {
namespace {

using namespace lab;

constexpr int runs = 10;

std::size_t longest() {
  constexpr std::size_t bytes_each = DotProduct<float>::bytes_each;
  return fitting(1 << 26, bytes_each, bytes_each);
}

template <Rung rung>
void errors_of(const std::string& series) {
  const DotProduct<float> dot(longest());
  std::size_t last = 0;
  for_each_size<rung>(dot.a.size(), [&](std::size_t n) {
    run_verified(dot.task<rung>(n));
    record(series, n, std::abs(dot.answer() / dot.exact(n) - 1));
    last = n;
  });

  // Blocks finish in a different order each time. Does the answer show it?
  std::set<float> answers;
  for (int run = 0; run < runs; ++run) {
    dot.run<rung>(last);
    answers.insert(dot.answer());
  }
  remark(say("In {} runs at n = {}, {} gave {}.",
             {count(runs), count(last), series,
              answers.size() == 1 ? "one answer"
                                  : count(answers.size()) + " answers"}));
}

void baselines() {
  const DotProduct<float> dot(longest());
  const std::vector<float> a = to_host(dot.a.data(), dot.a.size());
  const std::vector<float> b = to_host(dot.b.data(), dot.b.size());
  for (const std::size_t n : sizes(1 << 8, a.size(), 4)) {
    float sum = 0;
    for (std::size_t i = 0; i < n; ++i) sum += a[i] * b[i];
    record("CPU, one running sum", n, std::abs(sum / dot.exact(n) - 1));

    run_verified(dot.task<Rung::cublas>(n));
    record("cuBLAS", n, std::abs(dot.answer() / dot.exact(n) - 1));
  }
}

Sentences finding(const Results& results) {
  const Point loop = results["CPU, one running sum"].last();
  const Point atomic = results["atomic_dot"].last();
  return {say("One running sum is off by {}% at n = {}, since each product is "
              "rounded to the last place of a far larger total.",
              {figure(100 * loop.value), count(loop.x)}),
          say("One atomic per element is also a running sum, and is off by {}% "
              "at n = {}.",
              {figure(100 * atomic.value), count(atomic.x)}),
          say("A tree adds numbers of similar size, and tree_dot is never off "
              "by more than {} of the sum.",
              {figure(results["tree_dot"].highest().value)})};
}

template <Rung rung>
Part part(const std::string& exercise) {
  return {exercise, [=] { errors_of<rung>(exercise); }};
}

const Lab experiment({.number = 2,
                      .name = "accuracy",
                      .title = "The error of each rung, in float",
                      .x = {"n", Scale::log2},
                      .value = {"relative error", Scale::log10},
                      .parts = {part<Rung::atomic>("atomic_dot"),
                                part<Rung::tree>("tree_dot"),
                                part<Rung::fast>("fast_dot"),
                                part<Rung::repeatable>("repeatable_dot"),
                                {"cuBLAS and the CPU", baselines}},
                      .finding = finding});

}  // namespace
}  // namespace ch03
