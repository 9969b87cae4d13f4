#include "chapters/ch09/contract.hpp"
#include "tests/ch09/product.hpp"

using namespace grading;
using namespace ch09;

namespace {

constexpr std::size_t longest = 1 << 16;

Job job(std::size_t m, std::size_t n, std::size_t k) {
  return {.description = fmt::format("m = {}, n = {} and k = {}", m, n, k),
          .sides = {m, n, k},
          .left_steps = {k, 1},
          .right_steps = {1, n},
          .inputs = {{"a"}, {"b"}},
          .output = {"c"},
          .call = [=](const __half* a, const __half* b, float* c, cudaStream_t stream) {
            workbook::matmul(a, b, c, static_cast<int>(m), static_cast<int>(n), static_cast<int>(k),
                             stream);
          }};
}

// With each side rounded up to a multiple of 16.
Job job_near(const std::vector<std::size_t>& sides) {
  const auto rounded = [&](std::size_t i) { return (sides[i] + 15) / 16 * 16; };
  return job(rounded(0), rounded(1), rounded(2));
}

Job chosen_job(std::size_t usual) {
  const std::size_t side = choose({{"size", usual, 16, 1 << 15}})[0];
  return job_near({side, side, side});
}

std::vector<float> matmul_on_cpu(const std::vector<float>& a, const std::vector<float>& b,
                                 Sides sides) {
  const auto [m, n, k] = sides;
  std::vector<float> c(m * n);
  for (std::size_t i = 0; i < m; ++i) {
    float* sums = &c[i * n];
    for (std::size_t t = 0; t < k; ++t) {
      const float factor = a[i * k + t];
      const float* row = &b[t * n];
#pragma omp simd
      for (std::size_t j = 0; j < sides.columns; ++j) sums[j] += factor * row[j];
    }
  }
  return c;
}

}  // namespace

TEST_CASE("matmul computes every entry, whichever side is the longest", "[answers]") {
  const std::vector<Sides> shapes{{16, 16, 16},  {16, 16, 32}, {16, 32, 16}, {32, 16, 16},
                                  {32, 48, 64},  {48, 80, 32}, {80, 32, 48}, {144, 16, 16},
                                  {16, 144, 16}, {16, 16, 272}};
  for (const auto [m, n, k] : shapes) Product(job(m, n, k)).check();
  Product(job(32, 16, 208), Data::fractions).check();
}

TEST_CASE("matmul can be captured in a graph", "[answers][graph]") {
  Product(job(32, 48, 32)).check();
}

TEST_CASE("matmul handles several rows and columns of large tiles", "[answers][large]") {
  Product(job(272, 304, 80)).check();
  // Blocks may take their tiles in groups of rows or of columns, and the last group is short.
  Product(job(1168, 144, 16)).check();
  Product(job(144, 1168, 16)).check();
}

TEST_CASE("matmul is right on every path, up to the largest shapes", "[answers][search]") {
  search({.sides = {{16, longest, {16, 48}}, {16, longest, {32, 80}}, {16, longest, {32, 16}}},
          .most_elements = std::size_t{16} << 30,  // so no array has more than 2^30
          .is_capturable = true,
          .cost = [](const Shape& shape) { return 4 * job_near(shape.sides).products(); },
          .sample = [](const Shape& shape) { sample(job_near(shape.sides)); },
          .whole = [](const Shape& shape) { Product(job_near(shape.sides)).check(); },
          .limits = {{{longest, 16, 16}},
                     {{16, longest, 16}},
                     {{16, 16, longest}},
                     {{longest, longest / 4, 16}},
                     {{longest / 4, 16, longest}},
                     {{16, longest, longest / 4}}}});
}

TEST_CASE("matmul handles large matrices and long sums", "[answers][gpu]") {
  Product(job(1040, 2064, 528)).check();
  Product(job(32, 48, longest)).check();
  Product(job(16, 32, longest), Data::fractions).check();
}

TEST_CASE("matmul multiplies on the tensor cores", "[technique]") {
  for (const Job& each : {job(48, 80, 48), job(128, 128, 64)}) {
    expect_tensor_cores(Product(each).check(), each.products());
  }
}

TEST_CASE("matmul beats one CPU core", "[speed]") {
  Product product(job(1024, 1024, 1024));
  const auto on_cpu = [&] {
    keep(matmul_on_cpu(product.host[0], product.host[1], product.job.sides).data());
  };
  product.expect_speed({{"one CPU core", on_cpu}}, product.job.products());
}

TEST_CASE("matmul is right in ordinary cases", "[.ordinary]") { Product(job(64, 64, 64)).check(); }

TEST_CASE("matmul is profiled", "[.profile]") {
  const Job chosen = chosen_job(2048);
  profile_job(chosen, chosen.products());
}

TEST_CASE("matmul runs a chosen case", "[.run]") { Product(chosen_job(32)).check(); }
