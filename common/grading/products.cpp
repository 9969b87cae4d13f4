#include "common/grading/products.hpp"

#include <numeric>

namespace grading {
namespace {

// An exact product P = L Rᵀ has P v = L (Rᵀ v). With a random v, that finds a wrong row at the cost
// of one pass over each matrix (Freivalds' check).
std::size_t first_wrong_row(const Product& product, std::span<const float> actual, Random& random) {
  std::vector<double> weights(product.columns);
  std::vector<double> mixed(product.terms);
  for (std::size_t j = 0; j < product.columns; ++j) {
    weights[j] = static_cast<double>(1 + random.below(4096));
    for (std::size_t t = 0; t < product.terms; ++t) mixed[t] += product.right(j, t) * weights[j];
  }
  for (std::size_t i = 0; i < product.rows; ++i) {
    double expected = 0;
    for (std::size_t t = 0; t < product.terms; ++t) expected += product.left(i, t) * mixed[t];
    if (std::inner_product(weights.begin(), weights.end(), &actual[i * product.columns], 0.0) !=
        expected)
      return i;
  }
  return product.rows;
}

}  // namespace

// In a sample both factors repeat with one period, and so do their products.
Sum Product::sum(Entry entry, std::size_t first) const {
  const std::size_t count = terms - first;
  const std::size_t distinct = std::min(count, left.period.size());
  Sum total;
  for (std::size_t t = 0; t < distinct; ++t) {
    total.add(left(entry.row, first + t), right(entry.column, first + t),
              distinct == count ? 1 : (count - t - 1) / distinct + 1);
  }
  return total;
}

bool Product::accepts(Entry entry, float actual) const {
  const Expected expected = sum(entry).expected<float>(tolerance);
  return within(actual, expected.value, expected.tolerance);
}

bool Product::is_large() const { return rows * columns * terms > 20'000'000; }

void expect_product(Case& c, const Output<float>& out, const Product& product,
                    const std::function<Finding(const std::vector<float>&, Entry)>& diagnosis) {
  if (c.is_sample()) {
    return c.expect(out, [&](std::size_t i) {
      return product.sum({i / product.columns, i % product.columns})
          .expected<float>(product.tolerance);
    });
  }
  const std::vector<float> actual = c.download(out);
  const bool is_exact = c.shape().pattern == Pattern::ordinary && product.terms <= 1 << 24;
  for (std::size_t i = is_exact ? first_wrong_row(product, actual, c.random()) : 0;
       i < product.rows; ++i) {
    for (std::size_t j = 0; j < product.columns; ++j) {
      if (!product.accepts({i, j}, actual[i * product.columns + j]))
        fail(diagnosis(actual, {i, j}));
    }
  }
}

std::vector<float> gram_on_cpu(std::span<const float> x, std::size_t cases, std::size_t variables) {
  constexpr std::size_t piece = 256;  // of each column, so that they all stay in the cache
  std::vector<float> gram(variables * variables);
  for (std::size_t start = 0; start < cases; start += piece) {
    const std::size_t count = std::min(piece, cases - start);
    for (std::size_t i = 0; i < variables; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const float* left = &x[i * cases + start];
        const float* right = &x[j * cases + start];
        float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
        for (std::size_t c = 0; c < count; ++c) sum += left[c] * right[c];
        gram[i * variables + j] += sum;
      }
    }
  }
  return gram;
}

}  // namespace grading
