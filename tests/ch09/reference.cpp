#include "tests/ch09/reference.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "common/grading/compare.hpp"

using namespace grading;

namespace ch09 {
namespace {

// An exact product P = L Rᵀ has P v = L (Rᵀ v). With a random v, that finds a wrong row at the cost
// of one pass over each matrix.
std::size_t first_wrong_row(const Reference& reference, std::span<const float> actual,
                            Random& random) {
  const auto [rows, columns, terms] = reference.sides;
  std::vector<double> weights(columns);
  std::vector<double> mixed(terms);
  for (std::size_t j = 0; j < columns; ++j) {
    weights[j] = static_cast<double>(1 + random.below(4096));
    for (std::size_t t = 0; t < terms; ++t) mixed[t] += reference.right(j, t) * weights[j];
  }
  for (std::size_t i = 0; i < rows; ++i) {
    double expected = 0;
    for (std::size_t t = 0; t < terms; ++t) expected += reference.left(i, t) * mixed[t];
    if (std::inner_product(weights.begin(), weights.end(), &actual[i * columns], 0.0) != expected)
      return i;
  }
  return rows;
}

}  // namespace

Sum Reference::sum(Entry entry, std::size_t first) const {
  Sum total;
  for (std::size_t t = first; t < sides.terms; ++t) {
    const double product = left(entry.row, t) * right(entry.column, t);
    total.value += product;
    total.magnitude += std::abs(product);
  }
  return total;
}

bool Reference::accepts(Entry entry, float actual) const {
  const Sum expected = sum(entry);
  return within(actual, expected.value, is_exact ? 0 : tolerance * expected.magnitude);
}

std::optional<Entry> Reference::first_wrong(std::span<const float> actual, Random& random) const {
  for (std::size_t i = is_exact ? first_wrong_row(*this, actual, random) : 0; i < sides.rows; ++i) {
    for (std::size_t j = 0; j < sides.columns; ++j) {
      if (!accepts({i, j}, actual[i * sides.columns + j])) return Entry{i, j};
    }
  }
  return std::nullopt;
}

}  // namespace ch09
