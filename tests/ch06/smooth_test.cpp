#include "chapters/ch06/contract.hpp"
#include "tests/ch06/stencils.hpp"

using namespace grading;
using namespace ch06;

namespace {

// The sides of a shape are n and the radius.
struct Smoothing : Problem<float> {
  static constexpr std::array inputs{"in"};
  static constexpr auto values = values_for;

  static std::string describe(const Shape& shape) {
    return fmt::format("n = {} and radius = {}", shape.sides[0], shape.sides[1]);
  }
  static double tolerance(const Shape&) { return 0x1p-14 * largest_value; }

  static void call(const auto& in, float* out, const Shape& shape, cudaStream_t stream) {
    workbook::smooth(in[0], out, shape.sides[0], static_cast<int>(shape.sides[1]), stream);
  }

  static float element(const auto& in, const Shape& shape, std::size_t i) {
    const std::size_t n = shape.sides[0];
    const std::size_t radius = shape.sides[1];
    double sum = 0;
    for (std::size_t k = 0; k <= 2 * radius; ++k) sum += in[0][neighbour(i, k, radius, n)];
    return static_cast<float>(sum / static_cast<double>(2 * radius + 1));
  }

  static std::string evidence(const auto& in, const Shape& shape, std::size_t i) {
    const std::size_t radius = shape.sides[1];
    if (radius > 3) return "";
    std::vector<float> window(2 * radius + 1);
    for (std::size_t k = 0; k < window.size(); ++k)
      window[k] = in[0][neighbour(i, k, radius, shape.sides[0])];
    return fmt::format("Its window holds {}", fmt::join(window, ", "));
  }

  static std::optional<Finding> cause(const auto& in, const Shape& shape, std::size_t i,
                                      float actual) {
    const std::size_t radius = shape.sides[1];
    const std::size_t first = neighbour(i, 0, radius, shape.sides[0]);
    const std::size_t last = neighbour(i, 2 * radius, radius, shape.sides[0]);
    double inside = 0;
    for (std::size_t j = first; j <= last; ++j) inside += in[0][j];
    for (const std::size_t divisor : {2 * radius + 1, last - first + 1}) {
      if (within(actual, inside / static_cast<double>(divisor), tolerance(shape))) {
        return Finding{own_topic::not_clamped,
                       "Your value leaves out the indices that are outside the vector. Clamp them"};
      }
    }
    return std::nullopt;
  }
};

Activity check(std::size_t n, std::size_t radius, const std::vector<std::size_t>& offsets = {}) {
  return check_problem(Smoothing{}, {{n, radius}, offsets});
}

}  // namespace

TEST_CASE("smooth averages each window, even one that is longer than the vector", "[answers]") {
  for (const std::size_t n : awkward_sizes) {
    for (const std::size_t radius : {1, 0, 5, 32}) check(n, radius);
  }
}

TEST_CASE("smooth takes every radius", "[answers]") {
  for (std::size_t radius = 0; radius <= workbook::most_smooth_radius; ++radius)
    check(1030, radius);
}

TEST_CASE("smooth needs no more than a float's alignment", "[answers]") {
  check(1100, 4, {1, 0});
  check(1100, 4, {0, 3});
}

TEST_CASE("smooth averages a long vector", "[answers][large]") { check(300'007, 3); }

TEST_CASE("smooth is right on every path, up to 2^30 elements", "[answers][search]") {
  const auto cost = [](const Shape& shape) { return shape.sides[0] * (4 + shape.sides[1]); };
  search(search_for(Smoothing{}, {.sides = {{1, 1 << 30, {5000}}, {0, 32, {2}}},
                                  .misalignments = {{1, 0}, {0, 1}},
                                  .cost = cost,
                                  .limits = {{{(1 << 30) - 1, 2}}, {{1 << 30, 32}}}}));
}

TEST_CASE("smooth averages more elements than a card has threads", "[answers][gpu]") {
  check((1 << 24) + 3, 2);
}

TEST_CASE("smooth finds the neighbours in shared memory", "[technique]") {
  constexpr std::size_t n = 1 << 15;
  const Activity activity = check(n, 32);
  const double loads = static_cast<double>(loaded_bytes(activity, "in")) / sizeof(float) / n;
  const sim::Trace& launch = main_launch(activity).where;
  expect_technique(
      loads <= 4,
      {own_topic::no_halo_tile,
       fmt::format("each element is loaded from global memory {:.3g} times on average", loads),
       launch});
  expect_technique(shared_bytes(activity, false) >= n * sizeof(float) / 2,
                   {own_topic::no_halo_tile, "the values do not come from shared memory", launch});
  note_cost(activity);
}

TEST_CASE("smooth beats the CPU", "[speed]") {
  Instance instance(Smoothing{}, {{fitting(1 << 23, 2 * sizeof(float)), 8}});
  expect_speed(instance);
}

TEST_CASE("smooth is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1024, 70'001}) check(n, 3);
}

TEST_CASE("smooth is profiled", "[.profile]") {
  profile_problem(Smoothing{}, {choose({{"size", 1 << 26, 1}, {"radius", 8, 0, 32}})});
}

TEST_CASE("smooth runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 10}, {"radius", 1, 0, 32}});
  check(chosen[0], chosen[1]);
}
