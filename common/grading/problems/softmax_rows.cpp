#include "common/grading/problems/softmax_rows.hpp"

#include <array>
#include <cmath>

namespace grading::softmax {

Row kind_of_row(Row values, std::size_t row) {
  const auto kinds = static_cast<std::size_t>(Row::mixed);
  if (values == Row::plain) return Row::small;
  return values == Row::mixed ? static_cast<Row>(row % kinds) : values;
}

std::string describe(Row values) {
  constexpr std::array words{"small values",
                             "values far above 0",
                             "values far below 0",
                             "one value far above the rest",
                             "-infinity in all but the last column",
                             "-infinity among the values",
                             "",
                             ""};
  return words.at(static_cast<std::size_t>(values));
}

void fill_row(std::span<float> row, Row kind, grading::Random& random) {
  if (row.empty()) return;
  // Rows lie far apart, so that the maximum of one is of no use to another.
  const double far = 1000 * static_cast<double>(1 + random.below(9));
  // No finite number may stand in for -infinity, since a real value can be as low.
  const double centre = kind == Row::high        ? far
                        : kind == Row::low       ? -far
                        : kind == Row::last_only ? -9997
                                                 : 0;
  for (float& value : row) value = static_cast<float>(centre + 3 * random.signed_unit());

  // In the upper half, since lane 0 and warp 0 are the least likely to be left out.
  const std::size_t chosen = row.size() - 1 - random.below((row.size() + 1) / 2);
  if (kind == Row::one_high) row[chosen] = static_cast<float>(far);
  if (kind == Row::last_only) std::ranges::fill(row.first(row.size() - 1), -INFINITY);
  if (kind == Row::masked) {
    const std::size_t run = 1 + random.below((row.size() + 3) / 4);
    for (std::size_t c = 0; c < row.size(); ++c) {
      if (c / run % 2 != chosen / run % 2) row[c] = -INFINITY;
    }
  }
}

void softmax_on_cpu(std::span<const float> row, std::span<float> results) {
  if (row.empty()) return;
  const float largest = std::ranges::max(row);
  double sum = 0;
  for (std::size_t c = 0; c < row.size(); ++c) sum += results[c] = std::exp(row[c] - largest);
  const auto scale = static_cast<float>(1 / sum);
  for (float& result : results) result *= scale;
}

}  // namespace grading::softmax
