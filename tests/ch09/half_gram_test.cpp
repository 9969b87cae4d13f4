#include "tests/ch09/product.hpp"
#include "tests/ch09/rivals.hpp"

using namespace grading;
using namespace ch09;

namespace {

// Those of one triangle.
double products_of(const Shape& shape) {
  return 0.5 * static_cast<double>(shape.sides[0] * shape.sides[1] * (shape.sides[1] + 1));
}

void check(Case& c) {
  const std::size_t cases = c["cases"];
  const std::size_t variables = c["variables"];
  const auto x = factor(c, "x", variables, cases);
  const auto gram = c.output<float>("gram", variables * variables);
  const auto call = [=](auto function, cudaStream_t stream) {
    function(x, gram, cases, static_cast<int>(variables), stream);
  };
  if (variables <= 64)
    c.race("one CPU core", [=] { keep(gram_on_cpu(x.period, cases, variables).data()); });
  c.race("cuBLAS", [=, &c] { call(library_gram, c.trial().stream()); }, 0.25);
  check_product(c, gram, {variables, variables, cases, {x.period, cases, 1}, {x.period, cases, 1}},
                {x}, products_of(c.shape()),
                [&](cudaStream_t stream) { call(workbook::half_gram, stream); });
}

void technique(const Problem& problem) {
  const auto run = [&](const Shape& shape) {
    Activity activity = problem.run(shape);
    expect_tensor_cores(activity, products_of(shape));
    return activity;
  };
  run({{67, 45}, {1, 1}});
  const Activity square = run({{128, 128}});
  expect_at_most(times_loaded(square, "x", sizeof(__half) * 128 * 128), 6.5, topic::no_reuse,
                 "each element of x is read {:.2g} times, and 6 are allowed");
  note_cost(square);
  expect_several_blocks(run({{8200, 4}}), topic::not_split);
}

// Tiles are seldom smaller than this, however few the cases and the variables.
double cost(const Shape& shape) {
  const double variables = static_cast<double>(shape.sides[1]) + 64;
  return static_cast<double>(shape.sides[0] + 256) * variables * variables / 4;
}

constexpr std::size_t most_elements = 1 << 30;
constexpr std::size_t most_variables = 1 << 15;

// One whole tile comes first: a mistake with fragments is plainest there.
const Tests tests(
    {.parameters = {{"cases", 0, most_elements, {8, 37}, {16}},
                    {"variables", 1, most_variables, {3, 66}, {16}}},
     .check = check,
     .most_elements = most_elements,
     .unaligned = {"x", "gram"},
     .patterns = patterns::factors,
     .is_capturable = true,
     .cost = cost,
     .small = {{{1, 1}},
               {{2, 1}},
               {{3, 2}},
               {{8, 3}},
               {{17, 16}},
               {{20, 16}},
               {{16, 17}},
               {{32, 32}},
               {{24, 33}},
               {{72, 20}},
               {{131, 5}},
               {{7, 65}},
               {{8, 129}},
               {{0, 3}},
               {{264, 3}, {}, Pattern::fractions}},
     // Three rows of large tiles, and tiles whose cases are shared out.
     .large = {{{3, 257}}, {{520, 136}}, {{2101, 17}}, {{0, 1100}}},
     .on_gpu = {{{(1 << 22) + 1, 2}},
                {{1 << 16, 3}, {}, Pattern::fractions},
                {{100'008, 50}},
                {{10'004, 257}},
                {{1000, 1025}},
                {{5, 4700}}},
     .varied = {{{16, 16}}},
     .limits = {{{most_elements, 1}}, {{3, most_variables}}, {{most_variables, most_variables}}},
     .ordinary = {{{128, 64}}},
     .timed = {{{1 << 19, 64}}, {{1 << 14, 1024}}},
     .rival_speeds = {{"one CPU core", {10.8}}, {"cuBLAS", {42'500, 268'000}}},
     .shown = {{100, 3}},
     .technique = technique});

}  // namespace
