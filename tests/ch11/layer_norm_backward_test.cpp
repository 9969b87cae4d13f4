#include <ranges>

#include "tests/ch11/gradients.hpp"

using namespace grading;
using namespace ch11;

namespace {

using Floats = std::vector<float>;

// Whole numbers, so that a row that is missed or counted twice shows in the bias's exact sum.
Floats whole_numbers(Random& random, std::size_t count) {
  Floats values(count);
  for (float& value : values) value = static_cast<float>(2 * random.below(10)) - 9;
  return values;
}

// A long sum of equal ones is rounded the same way again and again.
Floats tenths(Random&, std::size_t count) { return Floats(count, 0.1F); }

struct Arrays {
  Arrays(Case& its_case, const Values<float>& gradients)
      : c(its_case),
        in(rows_of(c)),
        gain(gains_of(c, "gain")),
        out_gradient(c.input<float>("out_gradient", in.size, gradients)),
        in_gradient(c.output<float>("in_gradient", in.size)),
        gain_gradient(c.output<float>("gain_gradient", gain.size)),
        bias_gradient(c.output<float>("bias_gradient", gain.size)),
        scratch(c.scratch(workbook::backward_scratch_bytes(c.integer("columns")))) {}

  void call() const {
    c.call([&](cudaStream_t stream) {
      workbook::layer_norm_backward(in, gain, out_gradient, in_gradient, gain_gradient,
                                    bias_gradient, c.integer("rows"), c.integer("columns"), scratch,
                                    stream);
    });
  }

  Case& c;
  Input<float> in, gain, out_gradient;
  Output<float> in_gradient, gain_gradient, bias_gradient;
  void* scratch;
};

void backward_on_cpu(const Arrays& arrays) {
  const std::size_t columns = arrays.gain.size;
  const auto count = static_cast<float>(columns);
  const float* gain = arrays.gain.period.data();
  Floats results(arrays.in.size + 2 * columns);
  float* sums = &results[arrays.in.size];
  for (std::size_t start = 0; start < arrays.in.size; start += columns) {
    const float* x = &arrays.in.period[start];
    const float* dy = &arrays.out_gradient.period[start];
    float mean = 0, variance = 0, mean_g = 0, mean_gx = 0;
#pragma omp simd reduction(+ : mean)
    for (std::size_t c = 0; c < columns; ++c) mean += x[c] / count;
#pragma omp simd reduction(+ : variance, mean_g, mean_gx)
    for (std::size_t c = 0; c < columns; ++c) {
      variance += (x[c] - mean) * (x[c] - mean);
      mean_g += dy[c] * gain[c];
      mean_gx += dy[c] * gain[c] * (x[c] - mean);
    }
    const float scale = 1 / std::sqrt(variance / count + workbook::layer_norm_epsilon);
#pragma omp simd
    for (std::size_t c = 0; c < columns; ++c) {
      const float n = (x[c] - mean) * scale;
      results[start + c] = (dy[c] * gain[c] - (mean_g + n * mean_gx * scale) / count) * scale;
      sums[c] += dy[c] * n;
      sums[columns + c] += dy[c];
    }
  }
  keep(results.data());
}

Finding diagnose(const Case& c, Gradients& right, const Finding& plain, const Floats& actual,
                 std::size_t wrong) {
  if (is_garbage(actual[wrong])) return plain;
  const std::size_t start = wrong - wrong % c["columns"];
  for (const auto& [terms, evidence] : std::vector<std::pair<Gradients::Terms, const char*>>{
           {{.gain = false}, "the gain"},
           {{.mean = false}, "the term that comes through the mean"},
           {{.variance = false}, "the term that comes through the variance"},
           {{.mean = false, .variance = false},
            "the terms that come through the mean and the variance"},
           {{.scale = false}, "the division by the standard deviation"}}) {
    const auto is_predicted = [&, &with = terms](std::size_t i) {
      const auto [value, tolerance] = right.of_in(i, with);
      return within(actual[i], value, tolerance);
    };
    if (std::ranges::all_of(std::views::iota(start, start + c["columns"]), is_predicted))
      return plain.with(wrong_gradient, std::string("That row's gradient leaves out ") + evidence);
  }
  return with_cancellation(c, plain.with(topic::wrong_value, ""));
}

void expect_gradients(const Arrays& arrays) {
  Case& c = arrays.c;
  Gradients right(arrays.in, arrays.gain, arrays.out_gradient, c["rows"]);
  c.expect(
      arrays.in_gradient, [&](std::size_t i) { return right.of_in(i, {}); },
      std::bind_front(diagnose, std::cref(c), std::ref(right)));
  // These are sums over every row, so a call that is cut short says nothing about them.
  if (!c.is_whole()) return;
  const auto as_sum = [](const Finding& plain, const Floats& actual, std::size_t i) {
    if (is_garbage(actual[i])) return plain;
    return plain.with(std::isnan(actual[i]) ? topic::garbage_in_sum : topic::wrong_sum, "");
  };
  c.expect(arrays.bias_gradient, [&](std::size_t i) { return right.of_bias(i); }, as_sum);
  c.expect(arrays.gain_gradient, [&](std::size_t i) { return right.of_gain(i); }, as_sum);
}

void check(Case& c) {
  const Arrays arrays(c, {c.shape().pattern == Pattern::constant ? tenths : whole_numbers, 20});
  c.race("one CPU core", [=] { backward_on_cpu(arrays); });
  arrays.call();
  expect_gradients(arrays);
}

// The terms are fractions, so their order shows in the last bits of a sum.
void check_bits(Case& c) {
  const Arrays arrays(c, {});
  std::map<std::string, Floats> first;
  for (int call = 1; call <= 3; ++call) {
    arrays.call();
    if (call == 1) expect_gradients(arrays);
    for (const auto& out : {arrays.gain_gradient, arrays.bias_gradient, arrays.in_gradient}) {
      const Floats now = c.download(out);
      const auto [was, is] = std::ranges::mismatch(first.emplace(out.name, now).first->second, now);
      if (is == now.end()) continue;
      fail({not_repeatable,
            fmt::format("{}[{}] is {} in the first call, and {} in call {}", out.name,
                        is - now.begin(), *was, *is, call),
            c.trial().activity().float_atomic_at});
    }
  }
}

// The loss is the sum of out * out_gradient. Moving one input a little shows its gradient.
void check_with_finite_differences(Case& c) {
  const Arrays arrays(c, {whole_numbers});
  arrays.call();
  const std::size_t columns = c["columns"];
  const auto loss = [&](const Floats& values, std::size_t row) {
    const Statistics own({arrays.in, values}, row, columns);
    double sum = 0;
    for (std::size_t i = row * columns; i < (row + 1) * columns; ++i)
      sum += own.normalised(values[i]) * arrays.gain[i % columns] * arrays.out_gradient[i];
    return sum;
  };
  Gradients exact(arrays.in, arrays.gain, arrays.out_gradient, c["rows"]);
  c.expect(arrays.in_gradient, [&](std::size_t i) {
    Floats above(arrays.in.period.begin(), arrays.in.period.end());
    Floats below = above;
    above[i] += 0x1p-12F;
    below[i] -= 0x1p-12F;
    const double slope =
        (loss(above, i / columns) - loss(below, i / columns)) / (above[i] - below[i]);
    return Expected(slope, 2 * exact.of_in(i, {}).tolerance);
  });
}

const Tests tests([] {
  Problem problem = norm_problem(check, {"in", "gain", "out_gradient", "in_gradient"});
  problem.huge = {{{70'001, 2}, {}, Pattern::constant}};
  problem.timed = {{{1 << 14, 768}}};
  return problem;
}());

}  // namespace

TEST_CASE("layer_norm_backward agrees with finite differences", "[answers]") {
  norm_problem(check_with_finite_differences, {}).run({{3, 12}});
}

TEST_CASE("layer_norm_backward gives the same bits every time", "[answers][large]") {
  Problem problem = norm_problem(check_bits, {});
  problem.is_shrunk = false;
  for (const Shape& shape : {Shape{{40, 33}}, {{3, 2100}}, {{1100, 8}}}) problem.run(shape);
}
