#include "tests/ch09/product.hpp"

using namespace grading;
using namespace ch09;

namespace {

double products_of(const Shape& shape) {
  return static_cast<double>(shape.sides[0] * shape.sides[1] * shape.sides[2]);
}

void matmul_on_cpu(const Product& product) {
  const std::size_t n = product.columns;
  std::vector<float> c(product.rows * n);
  for (std::size_t i = 0; i < product.rows; ++i) {
    float* sums = &c[i * n];
    for (std::size_t t = 0; t < product.terms; ++t) {
      const float scale = product.left(i, t);
      const float* row = &product.right.period[t * n];
#pragma omp simd
      for (std::size_t j = 0; j < n; ++j) sums[j] += scale * row[j];
    }
  }
  keep(c.data());
}

void check(Case& c) {
  const auto a = factor(c, "a", c["m"], c["k"]);
  const auto b = factor(c, "b", c["n"], c["k"]);
  const auto out = c.output<float>("c", c["m"] * c["n"]);
  const Product right{c["m"], c["n"], c["k"], {a.period, c["k"], 1}, {b.period, 1, c["n"]}};
  c.race("one CPU core", [=] { matmul_on_cpu(right); });
  check_product(c, out, right, {a, b}, products_of(c.shape()), [&](cudaStream_t stream) {
    workbook::matmul(a, b, out, c.integer("m"), c.integer("n"), c.integer("k"), stream);
  });
}

void technique(const Problem& problem) {
  for (const Shape& shape : {Shape{{48, 80, 48}}, {{128, 128, 64}}})
    expect_tensor_cores(problem.run(shape), products_of(shape));
}

constexpr std::size_t longest = 1 << 16;

Parameter side(const char* name, std::vector<std::size_t> typical) {
  return {.name = name,
          .least = 16,
          .most = longest,
          .typical = std::move(typical),
          .edges = {16, 32},
          .multiple = 16};
}

Shape chosen(bool is_profile) {
  const std::size_t size = choose({{"size", is_profile ? 2048U : 32U, 16, 1 << 15}})[0];
  return {{size, size, size}};
}

const Tests tests(
    {.parameters = {side("m", {16, 48}), side("n", {32, 80}), side("k", {32, 16})},
     .check = check,
     .most_elements = std::size_t{16} << 30,  // so no array has more than 2^30
     .patterns = patterns::factors,
     .is_capturable = true,
     .cost = [](const Shape& shape) { return 4 * products_of(shape); },
     .small = {{{32, 48, 64}},
               {{48, 80, 32}},
               {{80, 32, 48}},
               {{144, 16, 16}},
               {{16, 144, 16}},
               {{16, 16, 272}}},
     // Blocks may take their tiles in groups of rows or of columns, and the last group is short.
     .large = {{{272, 304, 80}}, {{1168, 144, 16}}, {{144, 1168, 16}}},
     .on_gpu = {{{1040, 2064, 528}},
                {{32, 48, longest}},
                {{16, 32, longest}, {}, Pattern::fractions}},
     .varied = {{{32, 16, 208}}},
     .limits = {{{longest, 16, 16}},
                {{16, longest, 16}},
                {{16, 16, longest}},
                {{longest, longest / 4, 16}},
                {{longest / 4, 16, longest}},
                {{16, longest, longest / 4}}},
     .ordinary = {{{64, 64, 64}}},
     .timed = {{{1024, 1024, 1024}}},
     .rival_speeds = {{"one CPU core", {8.61}}},
     .chosen = chosen,
     .technique = technique});

}  // namespace
