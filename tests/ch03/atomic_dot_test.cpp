#include "chapters/ch03/contract.hpp"
#include "tests/ch03/dot_product.hpp"

using namespace grading;
using namespace ch03;

namespace {

const Dot<float> dot = [](const float* a, const float* b, float* result, std::size_t n, void*,
                          cudaStream_t stream) { workbook::atomic_dot(a, b, result, n, stream); };

}  // namespace

TEST_CASE("atomic_dot counts every product once", "[answers]") { check_small_sizes(dot); }

TEST_CASE("atomic_dot sums 2^16 products within the tolerance", "[answers][large]") {
  check_dot(dot, {1 << 16});
  check_dot(dot, {1 << 16, Data::fractions});
}

TEST_CASE("atomic_dot is right on every path", "[answers][search]") {
  search(search_of(dot, "", 1 << 16));
}

TEST_CASE("atomic_dot is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1000, 20'001}) check_dot(dot, {n});
}

TEST_CASE("atomic_dot is profiled", "[.profile]") {
  profile_dot(dot, {choose({{"size", 1 << 16, 1, 1 << 16}})[0]});
}

TEST_CASE("atomic_dot runs a chosen case", "[.run]") {
  check_dot(dot, {choose({{"size", 10, 0, 1 << 16}})[0]});
}
