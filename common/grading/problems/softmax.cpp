#include "common/grading/problems/softmax.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace grading::softmax {
namespace {

using Floats = std::vector<float>;

constexpr const char* exp_out_of_range = "exp-out-of-range";
constexpr const char* minus_infinity = "minus-infinity";
constexpr const char* partial_sum = "partial-sum";

constexpr double tolerance = 0x1p-9;

// The softmax of the `count` values from `first` on.
struct Softmax {
  Softmax(const Input<float>& in, std::size_t first, std::size_t count) {
    in.visit(first, count, [&](float value, std::size_t) { largest = std::max(largest, value); });
    in.visit(first, count, [&](float value, std::size_t times) {
      sum += std::exp(double{value} - largest) * static_cast<double>(times);
    });
  }
  Expected of(float value) const {
    const double result = std::exp(double{value} - largest) / sum;
    return {result, tolerance * result + 1e-30};
  }

  float largest = -INFINITY;
  double sum = 0;
};

Finding diagnose(const Case& c, const Input<float>& in, const Floats& actual, std::size_t wrong) {
  const std::size_t columns = c["columns"];
  const std::size_t start = wrong / columns * columns;
  const auto element = [&](std::size_t i) {
    return fmt::format("out[{}], in row {} and column {},", i, i / columns, i % columns);
  };
  if (std::ranges::all_of(actual, is_garbage<float>))
    return {topic::nothing_written, "out is never written"};
  // A column that is left out spoils its row's sum, so it is the one to name.
  if (const auto unwritten = std::ranges::find_if(actual, is_garbage<float>);
      unwritten != actual.end())
    return {topic::unwritten, element(unwritten - actual.begin()) + " is never written"};

  const Softmax right(in, start, columns);
  const auto kind = static_cast<Row>(c["values"]);
  const bool is_described = !c.is_sample() && c.shape().pattern == Pattern::ordinary;
  Finding finding =
      Finding{topic::wrong_value, fmt::format("{} is {:.6g}, but should be {:.6g}", element(wrong),
                                              actual[wrong], right.of(in[wrong]).value)}
          .with(columns <= 4 && !c.is_sample()
                    ? fmt::format("The row's values are {:.6g}",
                                  fmt::join(in.period.subspan(start, columns), ", "))
                : is_described
                    ? fmt::format("That row has {}, and its largest is {:.6g}",
                                  describe(kind_of_row(kind, wrong / columns)), right.largest)
                    : fmt::format("Its value is {:.6g}, and the row's largest is {:.6g}", in[wrong],
                                  right.largest));
  const double sum = std::accumulate(&actual[start], &actual[start] + columns, 0.0);
  if (std::isfinite(sum) && sum != 0) {
    if (!within(sum, 1, tolerance))
      finding = finding.with(fmt::format("Its results add up to {:.4g}, not to 1", sum));
    const Expected without_earlier = Softmax(in, wrong, start + columns - wrong).of(in[wrong]);
    if (wrong == start || !within(actual[wrong], without_earlier.value, without_earlier.tolerance))
      return finding;
    return finding.with(partial_sum,
                        "Column 0 is right, but this column's sum is missing the columns before "
                        "it. __shfl_down_sync leaves the whole sum in lane 0 alone");
  }
  // In these cases the same shape has just been right with small values.
  if (kind == Row::high || kind == Row::one_high)
    return finding.with(
        exp_out_of_range,
        "Above 88.7, expf gives infinity. Subtract the largest value of the whole row first");
  if (kind == Row::low)
    return finding.with(
        exp_out_of_range,
        "Below -104, expf gives 0. What you subtract may be far above every value of the row");
  if (kind == Row::last_only)
    finding = finding.with("A maximum that starts at a finite number may be above the whole row");
  if ((kind == Row::last_only || kind == Row::masked) && columns > 1)
    return finding.with(minus_infinity,
                        "-infinity minus -infinity is NaN, and so is 0 times infinity");
  return finding;
}

void check(Case& c, Function softmax, CopyShare share) {
  const std::size_t columns = c["columns"];
  const auto rows = [&](Random& random, std::size_t count) {
    Floats matrix(count);
    if (c.is_sample()) fill_row(matrix, Row::small, random);
    for (std::size_t r = 0; !c.is_sample() && r < c["rows"]; ++r)
      fill_row(std::span(matrix).subspan(r * columns, columns),
               kind_of_row(static_cast<Row>(c["values"]), r), random);
    return matrix;
  };
  const auto in = c.input<float>("in", c["rows"] * columns, {rows, 5, {-10'000, 10'000}});
  const auto out = c.output<float>("out", in.size);
  if (columns == 1000) {
    c.race("one CPU core", [=, results = Floats()]() mutable {
      results.resize(in.size);
      for (std::size_t i = 0; i < in.size; i += columns)
        softmax_on_cpu(in.period.subspan(i, columns), std::span(results).subspan(i, columns));
    });
  }
  if (share(columns) > 0) c.race_copy(out, in, share(columns));
  c.call([&](cudaStream_t stream) {
    softmax(in, out, c.integer("rows"), c.integer("columns"), stream);
  });

  std::pair<std::size_t, Softmax> latest{SIZE_MAX, {in, 0, 0}};
  const auto right = [&](std::size_t i) {
    if (latest.first != i / columns) latest = {i / columns, {in, i - i % columns, columns}};
    return latest.second.of(in[i]);
  };
  c.expect(out, right, [&](const Finding&, const Floats& actual, std::size_t i) {
    return diagnose(c, in, actual, i);
  });
}

// Each kind of values alone, small ones first, so that a failure shows its cause.
Problem::Shapes each_kind(const Problem::Shapes& sizes, const Problem::Shapes& more) {
  Problem::Shapes shapes;
  for (const Shape& size : sizes) {
    for (std::size_t kind = 0; kind < static_cast<std::size_t>(Row::mixed); ++kind)
      shapes.emplace_back(size).sides.push_back(kind);
  }
  shapes.insert(shapes.end(), more.begin(), more.end());
  return shapes;
}

Shape chosen(bool is_profile) {
  if (!is_profile) return {choose({{"rows", 6}, {"columns", 5, 0, 1 << 20}})};
  const auto given = choose({{"columns", 1000, 1, 1 << 20}, {"size", timed_values, 1}});
  return plain_shape(std::max<std::size_t>(given[1] / given[0], 1), given[0]);
}

}  // namespace

Problem softmax_problem(Function softmax, CopyShare share) {
  constexpr auto mixed = static_cast<std::size_t>(Row::mixed);
  constexpr std::size_t plain = mixed + 1;
  using enum Pattern;
  // Six rows hold every kind of values. A value costs about as much as eight additions.
  return {.parameters = {{"rows", 0, 1 << 30, {6}, {1}},
                         {"columns", 0, 1 << 20, {5}, {2, 1, 3, 33, 300}},
                         {"values",
                          0,
                          plain,
                          {mixed},
                          {0, 1, 2, 3, 4, 5},
                          Parameter::Role::setting,
                          [](std::size_t kind) { return describe(static_cast<Row>(kind)); }}},
          .check = [=](Case& c) { check(c, softmax, share); },
          .most_elements = std::size_t{1} << 32,
          .unaligned = {"in", "out"},
          .patterns = {zeros, constant, rising, negative, huge, extremes},
          .is_capturable = true,
          .cost =
              [](const Shape& shape) {
                return 8.0 * static_cast<double>(shape.sides[0] * shape.sides[1]);
              },
          .small = each_kind({{{2, 2}}}, {{{7, 1}},
                                          {{7, 4}},
                                          {{7, 5}},
                                          {{7, 31}},
                                          {{7, 32}},
                                          {{7, 65}},
                                          {{7, 128}},
                                          {{7, 257}},
                                          {{7, 1025}},
                                          {{67, 8}},
                                          {{0, 5}},
                                          {{5, 0}}}),
          .large = each_kind({{{1, 4097}}, {{1, 70'001}}}, {{{5003, 9}},
                                                            {{2, 4000, plain}, {}, huge},
                                                            {{1, 9001, plain}, {}, huge},
                                                            {{1, 9001, plain}, {}, rising}}),
          .huge = {{{1, (1 << 20) - 3}}},
          .on_gpu = {{{400'000, 7}}, {{3000, 1000}}, {{600, 5001}}},
          .varied = {plain_shape(6, 36), plain_shape(3, 37), plain_shape(2, 1000)},
          .limits = {{{3, 1 << 20}}, {{1 << 30, 1}}, {{1 << 22, 1023}}, {{1 << 19, 8191}}},
          .ordinary = {plain_shape(64, 100), plain_shape(64, 1024)},
          .chosen = chosen};
}

}  // namespace grading::softmax
