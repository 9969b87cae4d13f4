#include "tests/ch08/softmax_checks.hpp"

#include <cmath>
#include <numeric>

#include "tests/ch08/topics.hpp"

using namespace grading;

namespace ch08 {
namespace {

constexpr double tolerance = 0x1p-9;
constexpr std::size_t timed_values = 1 << 25;

bool is_right(float actual, float expected) {
  return within(actual, expected, tolerance * expected + 1e-30);
}

std::string describe(const Shape& shape, Values values) {
  return fmt::format(
      "rows = {}, columns = {} and {}{}", shape.sides[0], shape.sides[1], describe(values),
      offsets_text(", with in and out", {shape.offset(0), shape.offset(1)}, sizeof(float)));
}

// One matrix, which can be checked any number of times.
class Case {
 public:
  Case(const Shape& shape, Values values)
      : trial("{}", describe(shape, values)),
        rows_(shape.sides[0]),
        columns_(shape.sides[1]),
        values_(values),
        host_(make_input()),
        expected_(host_.size()),
        in_(trial.input("in", host_, shape.offset(0))),
        out_(trial.output<float>("out", host_.size(), shape.offset(1))) {
    solve_on_cpu();
  }

  void solve_on_cpu() {
    for (std::size_t r = 0; r < rows_; ++r) softmax_on_cpu(row(host_, r), row(expected_, r));
  }

  void copy_on_gpu() const {
    CUDA_CHECK(cudaMemcpyAsync(out_, in_, host_.size() * sizeof(float), cudaMemcpyDeviceToDevice,
                               trial.stream()));
  }

  // So that a result that was kept from an earlier call is wrong.
  void change_an_input() {
    const std::size_t i = trial.random().below(host_.size());
    in_.set(i, host_[i] += 1);
    softmax_on_cpu(row(host_, i / columns_), row(expected_, i / columns_));
  }

  const Activity& check(Softmax softmax) {
    trial.run([&](cudaStream_t stream) {
      softmax(in_, out_, static_cast<int>(rows_), static_cast<int>(columns_), stream);
    });
    std::vector<float> actual = out_.download();
    const std::size_t wrong =
        std::ranges::mismatch(actual, expected_, is_right).in1 - actual.begin();
    expect_none(wrong < actual.size() ? std::optional(explain(actual, wrong)) : std::nullopt);
    trial.expect_work_in_kernels(actual.size());
    return trial.activity();
  }

  Trial trial;

 private:
  std::span<float> row(std::vector<float>& matrix, std::size_t r) const {
    return std::span(matrix).subspan(r * columns_, columns_);
  }

  std::vector<float> make_input() {
    std::vector<float> matrix(rows_ * columns_);
    for (std::size_t r = 0; r < rows_; ++r)
      fill_row(row(matrix, r), kind_of_row(values_, r), trial.random());
    return matrix;
  }

  // Whether the element is the first result of a row that starts with it.
  bool lacks_earlier_columns(std::size_t i, float actual) {
    const std::span<float> rest = row(host_, i / columns_).subspan(i % columns_);
    std::vector<float> results(rest.size());
    softmax_on_cpu(rest, results);
    return rest.size() < columns_ && is_right(actual, results[0]);
  }

  Finding explain(std::vector<float>& actual, std::size_t wrong) {
    const std::size_t r = wrong / columns_;
    const auto element = [&](std::size_t i) {
      return fmt::format("out[{}], in row {} and column {},", i, i / columns_, i % columns_);
    };
    if (std::ranges::all_of(actual, is_garbage<float>))
      return {topic::nothing_written, "out is never written"};
    // A column that is left out spoils its row's sum, so it is the one to name.
    const auto unwritten = std::ranges::find_if(actual, is_garbage<float>);
    if (unwritten != actual.end())
      return {topic::unwritten, element(unwritten - actual.begin()) + " is never written"};

    std::string text = fmt::format("{} is {:.6g}, but should be {:.6g}.\n", element(wrong),
                                   actual[wrong], expected_[wrong]);
    text += columns_ <= 4
                ? fmt::format("The row's values are {:.6g}", fmt::join(row(host_, r), ", "))
                : fmt::format("That row has {}, and its largest is {:.6g}",
                              describe(kind_of_row(values_, r)), std::ranges::max(row(host_, r)));
    const std::span<float> results = row(actual, r);
    const double sum = std::accumulate(results.begin(), results.end(), 0.0);
    if (std::isfinite(sum) && sum != 0) {
      if (!within(sum, 1, tolerance))
        text += fmt::format(".\nIts results add up to {:.4g}, not to 1", sum);
      if (lacks_earlier_columns(wrong, actual[wrong])) {
        return {partial_sum,
                text +
                    ".\nColumn 0 is right, but this one's sum lacks the columns before it. "
                    "__shfl_down_sync leaves the whole sum in lane 0 alone"};
      }
      return {topic::wrong_value, text};
    }
    // In these cases the same shape has just been right with small values.
    switch (values_) {
      case Values::high:
      case Values::one_high:
        return {exp_out_of_range, text +
                                      ".\nAbove 88.7, expf gives infinity. Subtract the largest "
                                      "value of the whole row first"};
      case Values::low:
        return {exp_out_of_range,
                text +
                    ".\nBelow -104, expf gives 0. What you subtract may be far above "
                    "every value of the row"};
      case Values::last_only:
      case Values::masked:
        return {minus_infinity,
                text + ".\n-infinity minus -infinity is NaN, and so is 0 times infinity"};
      default:
        return {topic::wrong_value, text};
    }
  }

  std::size_t rows_;
  std::size_t columns_;
  Values values_;
  std::vector<float> host_;
  std::vector<float> expected_;
  Array<float> in_;
  Array<float> out_;
};

// The input repeats, so a row's sum follows from the running sums of one period.
void sample_softmax(Softmax softmax, const Shape& shape) {
  constexpr std::size_t length = 1021;
  const std::size_t columns = shape.sides[1];
  const std::size_t n = shape.sides[0] * columns;
  Sample sample("{}", describe(shape, Values::small));
  std::vector<float> period;
  std::vector<double> sums{0};
  while (period.size() < length) {
    period.push_back(static_cast<float>(sample.trial.random().signed_unit()));
    sums.push_back(sums.back() + std::exp(double{period.back()}));
  }
  const auto expected = [&](std::size_t i) {
    const std::size_t start = i / columns * columns % length;
    const std::size_t periods = (start + columns) / length;
    const double sum =
        static_cast<double>(periods) * sums.back() + sums[(start + columns) % length] - sums[start];
    return static_cast<float>(std::exp(double{period[i % length]}) / sum);
  };

  const float* in = sample.input("in", n, period, shape.offset(0));
  auto* out = sample.output<float>("out", n, shape.offset(1));
  sample.trial.run([&](cudaStream_t stream) {
    if (n > INT32_MAX) suspect({topic::past_32_bits, "the last indices do not fit in an int"});
    softmax(in, out, static_cast<int>(shape.sides[0]), static_cast<int>(columns), stream);
  });
  sample.expect_all_written(out);
  const double largest_result = std::exp(2.0) / static_cast<double>(columns);
  sample.expect_values(out, expected, tolerance * largest_result);
}

}  // namespace

Activity check_softmax(Softmax softmax, const Shape& shape, Values values) {
  return Case(shape, values).check(softmax);
}

void check_each_kind(Softmax softmax, const Shape& shape) {
  for (std::size_t kind = 0; kind < static_cast<std::size_t>(Values::mixed); ++kind)
    check_softmax(softmax, shape, static_cast<Values>(kind));
}

void check_small_shapes(Softmax softmax) {
  for (const std::size_t columns : {2, 1, 3, 33, 300}) check_each_kind(softmax, {{1, columns}});
  check_each_kind(softmax, {{2, 2}});
  for (const std::size_t columns : {1, 4, 5, 31, 32, 65, 128, 257, 1025})
    check_softmax(softmax, {{7, columns}});
  check_softmax(softmax, {{67, 8}});
  for (const Shape& shape :
       {Shape{{6, 36}, {1, 0}}, {{6, 36}, {0, 2}}, {{6, 37}, {3, 3}}, {{0, 5}}, {{5, 0}}})
    check_softmax(softmax, shape);
}

void search_shapes(Softmax softmax) {
  // Six rows hold every kind of values. A value costs about as much as eight additions.
  search({.sides = {{1, 1 << 30, {6}}, {1, 1 << 20, {5}}},
          .most_elements = std::size_t{1} << 32,
          .misalignments = {{1, 1}, {0, 1}, {2, 0}},
          .is_capturable = true,
          .cost =
              [](const Shape& shape) {
                return 8.0 * static_cast<double>(shape.sides[0] * shape.sides[1]);
              },
          .sample = [=](const Shape& shape) { sample_softmax(softmax, shape); },
          .whole = [=](const Shape& shape) { check_softmax(softmax, shape); },
          .large = {{{1, (1 << 20) - 3}}},
          .limits = {{{3, 1 << 20}}, {{1 << 30, 1}}, {{1 << 22, 1023}}, {{1 << 19, 8191}}}});
}

void check_speed(Softmax softmax, std::size_t columns, double share) {
  const std::size_t rows = fitting(timed_values, 2 * sizeof(float)) / columns;
  Case timed({{rows, columns}}, Values::small);
  const auto timed_call = [&] {
    timed.change_an_input();
    timed.check(softmax);
    return timed.trial.seconds();
  };
  const Rival rival = share == 0 ? Rival{"one CPU core", [&] { timed.solve_on_cpu(); }}
                                 : Rival{"a copy", [&] { timed.copy_on_gpu(); }, share};
  expect_speed(timed_call, {rival},
               {2e-9 * sizeof(float) * static_cast<double>(rows * columns), "GB/s"});
}

void profile_chosen_case(Softmax softmax) {
  const auto chosen = choose({{"columns", 1000, 1, 1 << 20}, {"size", timed_values, 1}});
  const Shape shape{{std::max<std::size_t>(chosen[1] / chosen[0], 1), chosen[0]}};
  const auto values = static_cast<double>(shape.sides[0] * shape.sides[1]);
  profile_case({2 * sizeof(float) * values, 0}, [&] { sample_softmax(softmax, shape); });
}

void run_chosen_case(Softmax softmax) {
  const auto chosen = choose({{"rows", 6}, {"columns", 5, 0, 1 << 20}});
  check_softmax(softmax, {chosen});
}

}  // namespace ch08
