#include "tests/ch04/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/grading/compare.hpp"
#include "tests/ch04/diagnosis.hpp"

using namespace grading;

namespace ch04 {
namespace {

constexpr std::size_t exact_limit = 1 << 24;

// The rows worth working out in full. For a large exact matrix, G v = Xᵀ(X v) with a random v finds
// any wrong row at the cost of two passes over X.
std::vector<std::size_t> rows_to_check(const std::vector<float>& gram, const Matrix& x, bool exact,
                                       Random& random) {
  std::vector<std::size_t> rows(x.variables);
  std::iota(rows.begin(), rows.end(), 0);
  if (!exact || x.values.size() * x.variables < 20'000'000) return rows;

  std::vector<double> v(x.variables);
  std::vector<double> xv(x.cases);
  for (std::size_t j = 0; j < x.variables; ++j) {
    v[j] = static_cast<double>(1 + random.below(4096));
    for (std::size_t c = 0; c < x.cases; ++c) xv[c] += x.values[j * x.cases + c] * v[j];
  }
  std::erase_if(rows, [&](std::size_t i) {
    return std::inner_product(v.begin(), v.end(), &gram[i * x.variables], 0.0) ==
           std::inner_product(xv.begin(), xv.end(), x.column(i).begin(), 0.0);
  });
  rows.resize(std::min<std::size_t>(rows.size(), 1));
  return rows;
}

}  // namespace

Matrix whole_matrix(Random& random, std::size_t cases, std::size_t variables) {
  Matrix x{cases, variables, std::vector<float>(cases * variables)};
  const std::size_t spacing =
      (cases + exact_limit - 1) / exact_limit;  // between cases that are not 0
  const auto largest =
      static_cast<std::uint64_t>(std::sqrt(exact_limit / std::max<std::size_t>(cases, 1)));
  for (std::size_t v = 0; v < variables; ++v) {
    for (std::size_t c = 0; c < cases; c += spacing) {
      const std::uint64_t bits = random.next();
      const std::uint64_t size = largest <= 2 ? 1 : (largest - 1 - (bits >> 1) % (largest / 2)) | 1;
      x.values[v * cases + c] = static_cast<float>(size) * ((bits & 1) != 0 ? 1.0f : -1.0f);
    }
  }
  return x;
}

Matrix fractional_matrix(Random& random, std::size_t cases, std::size_t variables) {
  Matrix x{cases, variables, std::vector<float>(cases * variables)};
  for (std::size_t c = 0; c < cases; ++c) {
    const double common = random.signed_unit();
    for (std::size_t v = 0; v < variables; ++v) {
      x.values[v * cases + c] =
          static_cast<float>((v % 3 == 1 ? -common : common) + random.signed_unit());
    }
  }
  return x;
}

std::optional<Finding> compare_gram(const std::vector<float>& gram, const Matrix& x, bool exact,
                                    Random& random) {
  std::vector<Entry> wrong;
  for (const std::size_t i : rows_to_check(gram, x, exact, random)) {
    for (std::size_t j = 0; j < x.variables; ++j) {
      const Entry entry{i, j, gram[i * x.variables + j], sum_of_products(x.column(i), x.column(j))};
      const double tolerance = exact ? 0 : sum_tolerance<float> * entry.expected.magnitude;
      if (!within(entry.actual, entry.expected.value, tolerance)) wrong.push_back(entry);
    }
  }
  if (wrong.empty()) return std::nullopt;
  return diagnose(gram, x, exact, wrong);
}

std::vector<float> gram_on_cpu(const Matrix& x) {
  constexpr std::size_t piece = 256;
  std::vector<float> gram(x.variables * x.variables);
  for (std::size_t start = 0; start < x.cases; start += piece) {
    const std::size_t count = std::min(piece, x.cases - start);
    for (std::size_t i = 0; i < x.variables; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const float* left = &x.column(i)[start];
        const float* right = &x.column(j)[start];
        float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
        for (std::size_t c = 0; c < count; ++c) sum += left[c] * right[c];
        gram[i * x.variables + j] += sum;
      }
    }
  }
  return gram;
}

}  // namespace ch04
