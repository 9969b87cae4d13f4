#include "tests/ch04/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/grading/compare.hpp"

using namespace grading;

namespace ch04 {
namespace {

constexpr std::size_t largest_printed = 6;

std::string picture(const std::vector<float>& gram, const Matrix& x,
                    const std::vector<Entry>& wrong) {
  std::string text = ".\nYours, with * at the wrong entries, and the right one:";
  for (std::size_t i = 0; i < x.variables; ++i) {
    std::string right;
    text += "\n ";
    for (std::size_t j = 0; j < x.variables; ++j) {
      const float value = gram[i * x.variables + j];
      const bool marked =
          std::ranges::any_of(wrong, [&](const Entry& e) { return e.row == i && e.column == j; });
      text +=
          fmt::format("{:>10}{}", is_garbage(value) ? "unwritten" : fmt::format("{:.8g}", value),
                      marked ? '*' : ' ');
      right += fmt::format("{:>10.8g} ", sum_of_products(x.column(i), x.column(j)).value);
    }
    text += " |" + right;
  }
  return text;
}

std::string inputs_of(const Entry& entry, const Matrix& x) {
  std::string text =
      fmt::format(".\nColumn {} of X is [{}]", entry.row, fmt::join(x.column(entry.row), ", "));
  if (entry.column == entry.row) return text;
  return text + fmt::format(", and column {} is [{}]", entry.column,
                            fmt::join(x.column(entry.column), ", "));
}

// Whether each wrong entry is what comes of reading case c of variable v at x[v * across + c *
// down].
bool fits_strides(const Matrix& x, const std::vector<Entry>& wrong, std::size_t across,
                  std::size_t down) {
  return std::ranges::all_of(wrong, [&](const Entry& entry) {
    if (std::max(entry.row, entry.column) * across + (x.cases - 1) * down >= x.values.size())
      return false;
    double sum = 0;
    for (std::size_t c = 0; c < x.cases; ++c)
      sum += double{x.values[entry.row * across + c * down]} *
             x.values[entry.column * across + c * down];
    return sum == entry.actual;
  });
}

std::optional<Finding> cause_of(const Matrix& x, const std::vector<Entry>& wrong) {
  const Entry& first = wrong.front();
  if (x.cases == 0 || first.actual == 0) return std::nullopt;
  if (fits_strides(x, wrong, 1, x.variables))
    return Finding{topic::wrong_stride, "That comes of reading X as if it were stored row by row"};
  if (fits_strides(x, wrong, x.variables, 1))
    return Finding{topic::wrong_stride,
                   "That comes of a stride of variables in x, where it is cases"};

  const auto is_doubled = [](const Entry& entry) {
    return entry.actual == 2 * entry.expected.value;
  };
  if (std::ranges::all_of(wrong, is_doubled)) {
    const bool spares_diagonal =
        std::ranges::none_of(wrong, [](const Entry& entry) { return entry.row == entry.column; });
    return Finding{topic::counted_twice,
                   spares_diagonal
                       ? "Entries off the diagonal are exactly doubled, so each is added twice"
                       : "Each wrong entry is exactly doubled"};
  }
  for (std::size_t other = 0; other < x.variables; ++other) {
    for (const auto& [i, j] : {std::pair(first.row, other), std::pair(other, first.column)}) {
      if (sum_of_products(x.column(i), x.column(j)).value == first.actual)
        return Finding{topic::wrong_entry, fmt::format("That is column {} times column {}", i, j)};
    }
  }
  const auto cause = explain_sum(first.actual, x.column(first.row), x.column(first.column), "case");
  return cause ? std::optional(Finding{topic::wrong_entry, cause->text}) : std::nullopt;
}

}  // namespace

bool holds_products_of_columns(const std::vector<float>& gram, const Matrix& x) {
  std::set<double> products;
  for (std::size_t i = 0; i < x.variables; ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      products.insert(sum_of_products(x.column(i), x.column(j)).value);
  }
  return std::ranges::all_of(
      gram, [&](float entry) { return !std::isnan(entry) && products.contains(entry); });
}

Finding diagnose(const std::vector<float>& gram, const Matrix& x, bool exact,
                 const std::vector<Entry>& wrong) {
  const Entry& first = wrong.front();
  const auto all = [&](auto predicate) { return std::ranges::all_of(wrong, predicate); };
  if (std::ranges::all_of(gram, is_garbage<float>))
    return {topic::nothing_written, "gram is never written"};

  std::string text =
      fmt::format("entry ({}, {}) is {}, but should be {:.8g}", first.row, first.column,
                  is_garbage(first.actual) ? "never written" : fmt::format("{:.8g}", first.actual),
                  first.expected.value);
  std::string topic = topic::wrong_entry;
  if (all([&](const Entry& e) {
        return e.row != e.column && (is_garbage(e.actual) || e.actual == 0) &&
               (e.row < e.column) == (first.row < first.column);
      })) {
    topic = topic::triangle_missing;
    text += fmt::format(".\nOnly entries {} the diagonal are missing",
                        first.row < first.column ? "above" : "below");
  } else if (all([&](const Entry& e) {
               // Far less than one product, and so not a product lost, repeated or misplaced.
               return within(e.actual, e.expected.value,
                             e.expected.magnitude / static_cast<double>(x.cases + 1) / 64);
             })) {
    topic = topic::precision;
  } else if (const auto cause = exact ? cause_of(x, wrong) : std::nullopt) {
    topic = cause->topic;
    text += ".\n" + cause->text;
  }
  if (x.cases > 0 && x.cases <= largest_printed && !is_garbage(first.actual))
    text += inputs_of(first, x);
  return {topic, x.variables <= largest_printed ? text + picture(gram, x, wrong) : text};
}

}  // namespace ch04
