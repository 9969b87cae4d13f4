#include "common/grading/problems/matmul_diagnosis.hpp"

#include <set>

namespace grading::matmul {
namespace {

constexpr std::size_t side = 16;

// Where a mistake takes the element in a row and a column of a factor from.
using Misreading = Entry (*)(std::size_t row, std::size_t column);

Entry as_it_is(std::size_t row, std::size_t column) { return {row, column}; }

Entry corners_swapped(std::size_t row, std::size_t column) {
  const std::size_t flip = (row ^ column) & 8;
  return {row ^ flip, column ^ flip};
}

Entry matrices_transposed(std::size_t row, std::size_t column) {
  const std::size_t flip = (row ^ column) % 8;
  return {row ^ flip, column ^ flip};
}

class Tile {
 public:
  Tile(const Product& right, const std::vector<__half>& actual, std::size_t inside)
      : right_(right) {
    const Entry corner{inside / right.columns / side * side, inside % right.columns / side * side};
    for (std::size_t i = corner.row; i < std::min(corner.row + side, right.rows); ++i) {
      for (std::size_t j = corner.column; j < std::min(corner.column + side, right.columns); ++j)
        cells_.emplace_back(Entry{i, j}, actual[i * right.columns + j]);
    }
  }

  bool equals(const Product& other, std::size_t first_term = 0) const {
    return all([&](Entry entry) { return other.value(entry, first_term); });
  }

  bool equals(Misreading of_a, Misreading of_b) const {
    const auto element = [&](const Factor& factor, std::size_t rows, Entry at) -> double {
      return at.row < rows && at.column < right_.terms ? factor(at.row, at.column) : 0;
    };
    return all([&](Entry entry) {
      double sum = 0;
      for (std::size_t t = 0; t < right_.terms; ++t) {
        sum += element(right_.left, right_.rows, of_a(entry.row, t)) *
               element(right_.right, right_.columns, of_b(entry.column, t));
      }
      return sum;
    });
  }

  // It has many different values, and each is right for some place in the tile.
  bool is_shuffled() const {
    std::set<float> expected;
    std::set<float> actual;
    for (const auto& [entry, value] : cells_) {
      if (!std::isfinite(value)) return false;
      expected.insert(static_cast<__half>(right_.value(entry)));
      actual.insert(value);
    }
    return actual.size() > 2 * side && std::ranges::includes(expected, actual);
  }

  // In a longer sum, a missing term would be as small.
  bool is_only_rounded() const {
    return right_.terms <= 8 * side && std::ranges::all_of(cells_, [&](const auto& cell) {
             const Sum sum = right_.sum(cell.first);
             return within(cell.second, static_cast<double>(sum.value), 0x1p-9 * sum.magnitude);
           });
  }

 private:
  bool all(const auto& prediction) const {
    return std::ranges::all_of(cells_, [&](const auto& cell) {
      const double value = prediction(cell.first);
      return within(cell.second, value, half_rounding(value));
    });
  }

  const Product& right_;
  std::vector<std::pair<Entry, float>> cells_;
};

}  // namespace

Finding diagnose_product(const Product& right, const Finding& plain,
                         const std::vector<__half>& actual, std::size_t wrong) {
  if (is_garbage(actual[wrong])) return plain;
  const Tile tile(right, actual, wrong);
  if (tile.is_only_rounded())
    return plain.with("half-sums", "The error is as small as a half's rounding. Sum in floats");
  if (tile.is_shuffled()) {
    return plain.with("mma-layout",
                      "The values in its tile belong to other places in that tile. Check the row "
                      "and the column of each of a lane's four sums");
  }

  Product other = right;
  other.right = {right.right.period, 1, right.columns};
  if (tile.equals(other))
    return plain.with("mma-layout", "That reads B as k rows of n, but B has n rows of k");
  other = right;
  other.terms = right.terms / side * side;
  if (other.terms > 0 && tile.equals(other))
    return plain.with(topic::part_counted, "That leaves out the last 8 products");

  for (const auto& [misreading, words] :
       {std::pair<Misreading, const char*>{corners_swapped,
                                           "its top right and bottom left 8 by 8 matrices swapped"},
        {matrices_transposed, "each 8 by 8 matrix transposed, as ldmatrix.trans does"}}) {
    const char* factor = tile.equals(misreading, as_it_is)   ? "A"
                         : tile.equals(as_it_is, misreading) ? "B"
                                                             : nullptr;
    if (factor == nullptr) continue;
    return plain.with("ldmatrix-order",
                      fmt::format("That is the product if each tile of {} has {}", factor, words));
  }
  return plain.with(topic::wrong_entry, fmt::format("It is in row {} and column {}",
                                                    wrong / right.columns, wrong % right.columns));
}

}  // namespace grading::matmul
