#include "tests/ch04/diagnosis.hpp"

#include <fmt/ranges.h>

#include "tests/ch04/topics.hpp"

using namespace grading;

namespace ch04 {
namespace {

constexpr std::size_t largest_printed = 6;

struct WrongMatrix {
  float actual(Entry entry) const { return gram[entry.row * right.columns + entry.column]; }
  std::span<const float> column(std::size_t v) const {
    return right.left.period.subspan(v * right.terms, right.terms);
  }
  bool all(const auto& holds) const { return std::ranges::all_of(wrong, holds); }

  std::string picture() const {
    std::string text = "Your matrix, with * at the wrong entries, and the right matrix:";
    for (std::size_t i = 0; i < right.rows; ++i) {
      std::string expected;
      text += "\n ";
      for (std::size_t j = 0; j < right.columns; ++j) {
        const float value = actual({i, j});
        text +=
            fmt::format("{:>10}{}", is_garbage(value) ? "unwritten" : fmt::format("{:.8g}", value),
                        right.accepts({i, j}, value) ? ' ' : '*');
        expected += fmt::format("{:>10.8g} ", right.value({i, j}));
      }
      text += " |" + expected;
    }
    return text;
  }

  std::string inputs_of(Entry entry) const {
    std::string text =
        fmt::format("Column {} of X is [{}]", entry.row, fmt::join(column(entry.row), ", "));
    if (entry.column == entry.row) return text;
    return text + fmt::format(", and column {} is [{}]", entry.column,
                              fmt::join(column(entry.column), ", "));
  }

  // Whether the wrong entries come of reading case c of variable v at x[v * across + c * down].
  bool fits_strides(std::size_t across, std::size_t down) const {
    const Factor misread{right.left.period, across, down};
    const Product product{right.rows, right.columns, right.terms, misread, misread};
    return all([&](Entry e) {
      return std::max(e.row, e.column) * across + (right.terms - 1) * down <
                 misread.period.size() &&
             product.value(e) == actual(e);
    });
  }

  std::optional<Finding> cause() const {
    const Entry first = wrong.front();
    if (right.terms == 0 || actual(first) == 0) return std::nullopt;
    // With a square X, its product with its transpose would look the same.
    if (right.terms != right.rows && fits_strides(1, right.rows))
      return {{wrong_stride, "That is the result of reading X as if it were stored row by row"}};
    if (fits_strides(right.rows, 1))
      return {{wrong_stride,
               "That is the result of using `variables` as the stride of x, instead of `cases`"}};
    if (all([&](Entry e) { return actual(e) == 2 * right.value(e); })) {
      return {{topic::counted_twice,
               all([](Entry e) { return e.row != e.column; })
                   ? "Entries off the diagonal are exactly doubled, so each is added twice"
                   : "Each wrong entry is exactly doubled"}};
    }
    for (std::size_t other = 0; other < right.rows; ++other) {
      for (const Entry e : {Entry{first.row, other}, Entry{other, first.column}}) {
        if (right.value(e) == actual(first))
          return {{topic::wrong_entry,
                   fmt::format("That is column {} times column {}", e.row, e.column)}};
      }
    }
    const auto part = explain_sum(actual(first), column(first.row), column(first.column), "case");
    return part ? std::optional(Finding{topic::wrong_entry, part->text}) : std::nullopt;
  }

  const std::vector<float>& gram;
  const Product& right;
  std::vector<Entry> wrong = {};
};

}  // namespace

Finding diagnose(const std::vector<float>& gram, const Product& right, Entry first,
                 bool is_telling) {
  if (std::ranges::all_of(gram, is_garbage<float>))
    return {topic::nothing_written, "gram is never written"};
  WrongMatrix matrix{gram, right};
  for (std::size_t i = first.row; i < (right.is_large() ? first.row + 1 : right.rows); ++i) {
    for (std::size_t j = 0; j < right.columns; ++j) {
      if (!right.accepts({i, j}, matrix.actual({i, j}))) matrix.wrong.push_back({i, j});
    }
  }
  const float value = matrix.actual(first);
  Finding finding{topic::wrong_entry,
                  fmt::format("entry ({}, {}) is {}, but should be {:.8g}", first.row, first.column,
                              is_garbage(value) ? "never written" : fmt::format("{:.8g}", value),
                              right.value(first))};
  const auto is_missing = [&](Entry e) {
    return e.row != e.column && (is_garbage(matrix.actual(e)) || matrix.actual(e) == 0) &&
           (e.row < e.column) == (first.row < first.column);
  };
  // Far less than one product, and so not a product lost, repeated or misplaced.
  const auto is_rounded = [&](Entry e) {
    return within(matrix.actual(e), right.value(e),
                  right.sum(e).magnitude / static_cast<double>(right.terms + 1) / 64);
  };
  if (matrix.all(is_missing)) {
    finding =
        finding.with(triangle_missing, fmt::format("Only entries {} the diagonal are missing",
                                                   first.row < first.column ? "above" : "below"));
  } else if (matrix.all(is_rounded)) {
    finding.topic = topic::precision;
  } else if (const auto cause = is_telling ? matrix.cause() : std::nullopt) {
    finding = finding.with(cause->topic, cause->text);
  }
  if (right.terms > 0 && right.terms <= largest_printed && !is_garbage(value))
    finding = finding.with(matrix.inputs_of(first));
  return right.rows <= largest_printed ? finding.with(matrix.picture()) : finding;
}

}  // namespace ch04
