// The tests of a function that fills one array from some others, made from one description of it.
//
//   struct Scaling : Problem<float> {
//     static constexpr std::array inputs{"x"};
//     void call(const auto& in, float* out, const Shape& shape, cudaStream_t stream) const {
//       workbook::twice(in[0], out, shape.sides[0], stream);
//     }
//     static float element(const auto& in, const Shape&, std::size_t i) { return 2 * in[0][i]; }
//   };
//
// A description may also replace any member of Problem.
#pragma once

#include <fmt/ranges.h>

#include <array>

#include "common/grading/profile.hpp"
#include "common/grading/sample.hpp"
#include "common/grading/search.hpp"
#include "common/grading/speed.hpp"

namespace grading {

template <typename Input, typename Output = Input>
struct Problem {
  using In = Input;
  using Out = Output;

  static constexpr const char* output = "out";

  // Continues "With ".
  static std::string describe(const Shape& shape) { return fmt::format("n = {}", shape.sides[0]); }

  // The inputs are numbered from 0, and the output comes after them. So do a shape's offsets.
  static std::size_t length(const Shape& shape, std::size_t /*array*/) { return shape.sides[0]; }

  static std::vector<In> values(Random& random, std::size_t count) {
    return random_values<In>(random, count);
  }

  static double tolerance(const Shape&) { return 0; }

  // Further lines about a wrong element, such as the inputs that it comes from.
  static std::string evidence(const auto& /*in*/, const Shape&, std::size_t /*index*/) {
    return "";
  }

  // The mistake that gives exactly this wrong element, if there is one: its topic, and a last line.
  static std::optional<Finding> cause(const auto& /*in*/, const Shape&, std::size_t /*index*/,
                                      Out /*actual*/) {
    return std::nullopt;
  }
};

// An input of a Sample.
template <typename T>
struct Periodic {
  std::vector<T> period;
  T operator[](std::size_t index) const { return period[index % period.size()]; }
};

template <typename P>
std::string description_of(const P& problem, const Shape& shape) {
  const std::string names = fmt::format(" and {} and {}", fmt::join(P::inputs, ", "), P::output);
  return problem.describe(shape) +
         (shape.offsets.empty() ? "" : offsets_text(names, shape.offsets, sizeof(typename P::In)));
}

// One case with random inputs, which can be checked any number of times.
template <typename P>
class Instance {
 public:
  using In = typename P::In;
  using Out = typename P::Out;
  static constexpr std::size_t input_count = P::inputs.size();

  Instance(P description, Shape sides)
      : problem(std::move(description)),
        shape(std::move(sides)),
        trial("{}", description_of(problem, shape)),
        in(make_inputs()),
        out(trial.output<Out>(P::output, problem.length(shape, input_count),
                              shape.offset(input_count))),
        expected(problem.length(shape, input_count)) {
    solve_on_cpu();
  }

  void solve_on_cpu() {
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = problem.element(host, shape, i);
  }

  const Activity& check() {
    trial.run([&](cudaStream_t stream) { problem.call(in, out, shape, stream); });
    const std::vector<Out> actual = out.download();
    const double tolerance = problem.tolerance(shape);
    std::optional<Finding> finding = compare(P::output, actual, expected, tolerance);
    if (finding && finding->topic == topic::wrong_value) {
      const auto is_right = [&](double a, double b) { return within(a, b, tolerance); };
      const auto wrong = std::ranges::mismatch(actual, expected, is_right).in1 - actual.begin();
      const std::string evidence = problem.evidence(host, shape, wrong);
      if (!evidence.empty()) finding->text += ".\n" + evidence;
      if (const auto cause = problem.cause(host, shape, wrong, actual[wrong]))
        finding = {cause->topic, finding->text + ".\n" + cause->text};
    }
    expect_none(finding);
    trial.expect_work_in_kernels(expected.size());
    return trial.activity();
  }

  // So that a result that was kept from an earlier call is wrong.
  void change_an_input() {
    const std::size_t i = trial.random().below(host[0].size());
    in[0].set(i, host[0][i] = problem.values(trial.random(), 1)[0]);
    solve_on_cpu();
  }

  P problem;
  Shape shape;
  Trial trial;
  std::array<std::vector<In>, input_count> host;
  std::vector<Array<In>> in;
  Array<Out> out;
  std::vector<Out> expected;

 private:
  std::vector<Array<In>> make_inputs() {
    std::vector<Array<In>> arrays;
    for (std::size_t k = 0; k < input_count; ++k) {
      host[k] = problem.values(trial.random(), problem.length(shape, k));
      arrays.push_back(trial.input(P::inputs[k], host[k], shape.offset(k)));
    }
    return arrays;
  }
};

template <typename P>
Activity check_problem(const P& problem, const Shape& shape) {
  return Instance(problem, shape).check();
}

// The same at any size.
template <typename P>
void sample_problem(const P& problem, const Shape& shape) {
  constexpr std::array<std::size_t, 4> primes{1021, 1019, 1013, 1009};
  constexpr std::size_t input_count = P::inputs.size();
  Sample sample("{}", description_of(problem, shape));
  std::array<Periodic<typename P::In>, input_count> host;
  std::array<const typename P::In*, input_count> in{};
  for (std::size_t k = 0; k < input_count; ++k) {
    host[k] = {problem.values(sample.trial.random(), primes.at(k))};
    in[k] = sample.input(P::inputs[k], problem.length(shape, k), host[k].period, shape.offset(k));
  }
  auto* out = sample.output<typename P::Out>(P::output, problem.length(shape, input_count),
                                             shape.offset(input_count));
  sample.trial.run([&](cudaStream_t stream) { problem.call(in, out, shape, stream); });
  sample.expect_all_written(out);
  sample.expect_values(
      out, [&](std::size_t i) { return problem.element(host, shape, i); },
      problem.tolerance(shape));
}

// Gives the plan its `sample` and its `whole`.
template <typename P>
Search search_for(const P& problem, Search plan) {
  plan.sample = [=](const Shape& shape) { sample_problem(problem, shape); };
  plan.whole = [=](const Shape& shape) { check_problem(problem, shape); };
  return plan;
}

// Each array crosses the card's memory once.
template <typename P>
double least_bytes(const P& problem, const Shape& shape) {
  std::size_t bytes = problem.length(shape, P::inputs.size()) * sizeof(typename P::Out);
  for (std::size_t k = 0; k < P::inputs.size(); ++k)
    bytes += problem.length(shape, k) * sizeof(typename P::In);
  return static_cast<double>(bytes);
}

template <typename P>
void profile_problem(const P& problem, const Shape& shape, double operations = 0) {
  profile_case({least_bytes(problem, shape), operations}, [&] { sample_problem(problem, shape); });
}

// The answer must beat one CPU core, and reach its share of each library's speed.
template <typename P>
void expect_speed(Instance<P>& instance, std::vector<Rival> libraries = {}) {
  const auto timed_call = [&] {
    instance.change_an_input();
    instance.check();
    return instance.trial.seconds();
  };
  libraries.insert(libraries.begin(), {"one CPU core", [&] { instance.solve_on_cpu(); }});
  expect_speed(timed_call, libraries,
               {1e-9 * least_bytes(instance.problem, instance.shape), "GB/s"});
}

}  // namespace grading
