#include "tests/ch11/norm_rows.hpp"

using namespace grading;

namespace ch11 {
namespace {

constexpr int most_exponent = 20;

// Each row has its own mean and spread, so that those of one row are of no use to another.
void fill_row(std::span<float> row, std::size_t kind, Random& random) {
  const double spread = (kind == narrow_rows ? 0.004 : 2) * (1.5 + random.signed_unit());
  const double deviation = spread / std::sqrt(3);
  const double side = random.signed_unit();
  const double mean = deviation * (kind == far_rows ? std::copysign(9000, side) : 3 * side);
  for (float& value : row) value = static_cast<float>(mean + spread * random.signed_unit());
  if (kind == rows_with_outlier) row[random.below(2) * (row.size() - 1)] = 30'000;
}

}  // namespace

Input<float> rows_of(Case& c) {
  const auto make = [&](Random& random, std::size_t count) {
    std::vector<float> values(count);
    const std::size_t columns = c.is_sample() ? count : c["columns"];
    for (std::size_t i = 0; i < count; i += columns)
      fill_row(std::span(values).subspan(i, columns), c["values"], random);
    return values;
  };
  c.works_on(c["rows"] * c["columns"]);
  return c.input<float>("in", c["rows"] * c["columns"], {make, most_exponent});
}

Input<float> gains_of(Case& c, const std::string& name) {
  return c.input<float>(name, c["columns"], {.most_exponent = most_exponent});
}

Statistics::Statistics(const Input<float>& in, std::size_t row, std::size_t columns) {
  const auto mean_of = [&](auto term) {
    double sum = 0;
    in.visit(row * columns, columns, [&](double value, std::size_t times) {
      sum += term(value) * static_cast<double>(times);
    });
    return sum / static_cast<double>(columns);
  };
  mean = mean_of(std::identity());
  variance = mean_of([&](double value) { return (value - mean) * (value - mean); });
  scale = 1 / std::sqrt(variance + workbook::layer_norm_epsilon);
  error = 0x1p-12 + 0x1p-19 * std::abs(mean) * scale;
}

Finding with_cancellation(const Case& c, const Finding& finding) {
  // The same shape has already been right with a small mean.
  if (c["values"] != far_rows) return finding;
  return finding.with(cancellation,
                      "Rows with a small mean are right. Subtract the mean before you square or "
                      "multiply a value, or rounding hides the spread");
}

Problem norm_problem(void (*check)(Case&), std::vector<std::string> arrays) {
  Parameter values = setting("values", 0, rows_with_outlier, {ordinary_rows});
  values.words = [](std::size_t kind) {
    return std::array{"", "a variance near epsilon", "a mean far larger than the spread",
                      "one value far above the rest"}
        .at(kind);
  };
  Problem problem{
      .parameters = {{"rows", 0, 1 << 24, {3}, {2}},
                     {"columns", 0, 1 << 15, {5}, {4, 1, 2, 3, 31, 32, 33, 129, 257, 768, 1025, 0}},
                     values},
      .check = check,
      .most_elements = 1 << 30,
      .unaligned = std::move(arrays),
      .patterns = {Pattern::zeros, Pattern::constant, Pattern::tiny, Pattern::huge},
      .is_capturable = true,
      .cost =
          [](const Shape& shape) {
            return 8 * static_cast<double>(shape.sides[0] * (shape.sides[1] + 32));
          },
      .small = {{{1, 8}}, {{37, 6}}, {{0, 5}}},
      .large = {{{2500, 7}}, {{2, 32'768}}},
      .on_gpu = {{{300'001, 7}}, {{5003, 768}}, {{300, 5001}}},
      .varied = {{{3, 8}}, {{2, 300}}},
      .limits = {{{1 << 15, 1 << 15}}, {{1 << 24, 64}}, {{1 << 20, 1023}}},
      .ordinary = {{{64, 128}}, {{16, 768}}},
      .shown = {{2, 4}}};
  for (const std::size_t columns : {8, 1000, 4099, 20'001}) {
    for (std::size_t kind = 0; kind <= rows_with_outlier; ++kind)
      (columns <= 1000 ? problem.small : problem.large).push_back({{2, columns, kind}});
  }
  return problem;
}

}  // namespace ch11
