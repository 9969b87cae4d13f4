#include "tests/ch09/diagnosis.hpp"

#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/grading/compare.hpp"
#include "tests/ch09/topics.hpp"

using namespace grading;

namespace ch09 {
namespace {

constexpr std::size_t side = 16;
constexpr double largest_half = 65'504;

struct Cell {
  Entry entry;
  float actual;
  double expected;
  double magnitude;
};

class Tile {
 public:
  Tile(std::span<const float> actual, const Product& reference, Entry inside)
      : reference_(reference), corner_{inside.row / side * side, inside.column / side * side} {
    for (std::size_t i = corner_.row; i < std::min(corner_.row + side, reference.rows); ++i) {
      for (std::size_t j = corner_.column; j < std::min(corner_.column + side, reference.columns);
           ++j) {
        const Cell cell{{i, j},
                        actual[i * reference.columns + j],
                        reference.value({i, j}),
                        reference.sum({i, j}).magnitude};
        cells_.push_back(cell);
        if (!reference.accepts(cell.entry, cell.actual)) wrong_.push_back(cell);
      }
    }
  }

  // The topic, and a sentence that gives the evidence for it.
  std::optional<Finding> cause(bool is_telling) const {
    if (is_rounded_to_halves()) {
      return Finding{half_sums,
                     "Every sum in its tile is near the right one, and fits in a half. "
                     "Keep the sums in a fragment of floats"};
    }
    if (is_only_rounded())
      return Finding{half_sums,
                     "The error is as small as a half's rounding. Every sum, even a partial one, "
                     "must be a float"};
    if (!is_telling || cells_.size() < side * side) return std::nullopt;
    if (all([&](Entry e) { return reference_.value(turned(e)); })) {
      return Finding{
          fragment_order,
          "Its 16 by 16 tile is transposed. Check the last argument of store_matrix_sync"};
    }
    if (const std::string factor = transposed_factor(); !factor.empty()) {
      return Finding{fragment_order,
                     "That is the product with " + factor +
                         " transposed. Check row_major and col_major in the fragments' types"};
    }
    if (const std::string steps = wrong_leading_dimensions(); !steps.empty())
      return Finding{fragment_order, "That is the product with " + steps};
    const std::size_t terms = reference_.terms;
    if (terms > side && all([&](Entry e) { return reference_.value(e, terms - side); })) {
      return Finding{last_step_only,
                     "That is the sum of the last 16 products alone. Each step must add to the "
                     "sums of the steps before"};
    }
    if (is_shuffled()) {
      return Finding{fragment_layout,
                     "The values in its 16 by 16 tile belong to other places in that tile.\n"
                     "If you index a fragment's x, store the fragment instead: CUDA does not "
                     "specify its layout"};
    }
    return std::nullopt;
  }

  std::string factor() const {
    std::vector<double> actual;
    std::vector<double> expected;
    for (const Cell& cell : wrong_) {
      actual.push_back(cell.actual);
      expected.push_back(cell.expected);
    }
    return common_factor(actual, expected);
  }

 private:
  bool all(const auto& prediction) const {
    return std::ranges::all_of(
        cells_, [&](const Cell& cell) { return cell.actual == prediction(cell.entry); });
  }

  Entry turned(Entry entry) const {
    return {corner_.row + entry.column % side, corner_.column + entry.row % side};
  }

  bool are_errors_within(double share) const {
    return std::ranges::all_of(wrong_, [&](const Cell& cell) {
      return within(cell.actual, cell.expected, share * cell.magnitude);
    });
  }

  bool is_rounded_to_halves() const {
    const auto fits = [](const Cell& cell) {
      return __half2float(__float2half(cell.actual)) == cell.actual;
    };
    return cells_.size() >= side && are_errors_within(0x1p-9) && std::ranges::all_of(cells_, fits);
  }

  // In a longer sum, a missing term would be as small.
  bool is_only_rounded() const { return reference_.terms <= 2 * side && are_errors_within(0x1p-9); }

  std::string transposed_factor() const {
    if (reference_.terms != side) return "";
    const auto is_product = [&](bool turns_left, bool turns_right) {
      return all([&](Entry e) {
        double sum = 0;
        for (std::size_t t = 0; t < side; ++t) {
          sum += (turns_left ? reference_.left(corner_.row + t, e.row % side)
                             : reference_.left(e.row, t)) *
                 (turns_right ? reference_.right(corner_.column + t, e.column % side)
                              : reference_.right(e.column, t));
        }
        return sum;
      });
    };
    return is_product(true, false)   ? "the left tile"
           : is_product(false, true) ? "the right tile"
           : is_product(true, true)  ? "both tiles"
                                     : "";
  }

  // A fragment's load starts at the right corner, and steps by `leading` from each row of its tile
  // to the next.
  static double loaded(const Factor& factor, std::size_t leading, std::size_t line,
                       std::size_t term) {
    const auto [values, by_line, by_term] = factor;
    const std::size_t i = line % side;
    const std::size_t t = term % side;
    const std::size_t index = (line - i) * by_line + (term - t) * by_term +
                              (by_term == 1 ? i * leading + t : t * leading + i);
    return index < values.size() ? values[index] : NAN;
  }

  std::string wrong_leading_dimensions() const {
    const std::set<std::size_t> candidates{side, reference_.rows, reference_.columns,
                                           reference_.terms};
    const auto complaint = [](const char* name, const Factor& factor, std::size_t leading) {
      const std::size_t right = std::max(factor.line_step, factor.term_step);
      return leading == right
                 ? ""
                 : fmt::format("a leading dimension of {} for the {} factor, instead of {}",
                               leading, name, right);
    };
    for (const std::size_t left : candidates) {
      for (const std::size_t right : candidates) {
        const auto prediction = [&](Entry e) {
          double sum = 0;
          for (std::size_t t = 0; t < reference_.terms; ++t)
            sum += loaded(reference_.left, left, e.row, t) *
                   loaded(reference_.right, right, e.column, t);
          return sum;
        };
        if (!all(prediction)) continue;
        const std::string first = complaint("left", reference_.left, left);
        const std::string second = complaint("right", reference_.right, right);
        return fmt::format("{}{}{}", first, first.empty() || second.empty() ? "" : ", and ",
                           second);
      }
    }
    return "";
  }

  // A wrong index that repeats one row or one column gives few different values.
  bool is_shuffled() const {
    std::set<double> expected;
    std::set<double> actual;
    for (const Cell& cell : cells_) {
      if (!std::isfinite(cell.actual)) return false;
      expected.insert(cell.expected);
      actual.insert(cell.actual);
    }
    return 4 * wrong_.size() > 3 * cells_.size() && actual.size() > 2 * side &&
           std::ranges::includes(expected, actual);
  }

  const Product& reference_;
  Entry corner_;
  std::vector<Cell> cells_;
  std::vector<Cell> wrong_;
};

}  // namespace

Finding diagnose(const std::string& name, std::span<const float> actual, const Product& reference,
                 Entry first_wrong, bool is_telling) {
  if (std::ranges::all_of(actual, is_garbage<float>))
    return {topic::nothing_written, name + " is never written"};
  const auto [row, column] = first_wrong;
  const float value = actual[row * reference.columns + column];
  const std::string entry = fmt::format("entry ({}, {}) of {}", row, column, name);
  if (is_garbage(value)) return {topic::unwritten, entry + " is never written"};

  const std::string text = fmt::format("{} is {}, but should be {}", entry, value,
                                       static_cast<float>(reference.value(first_wrong)));
  if (std::isnan(value)) return {topic::garbage_in_sum, text};
  if (std::isinf(value) && reference.sum(first_wrong).magnitude > largest_half)
    return {half_sums, text + ".\nA half is infinite above 65,504, so the sums must be floats"};
  const Tile tile(actual, reference, first_wrong);
  if (const std::optional<Finding> cause = tile.cause(is_telling))
    return {cause->topic, text + ".\n" + cause->text};
  return Finding{topic::wrong_entry, text}.with(tile.factor());
}

}  // namespace ch09
