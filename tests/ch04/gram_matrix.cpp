#include "tests/ch04/gram_matrix.hpp"

#include "common/grading/backend.hpp"
#include "tests/ch04/diagnosis.hpp"
#include "tests/ch04/rivals.hpp"

using namespace grading;

namespace ch04 {
namespace {

// With few cases, some need more bits than TF32 keeps.
Values<float> values_of_x(const Case& c) { return matrix_factor(c, c["cases"], 0x1p24, 4096, 36); }

void check(Case& c, Gram function, double library_share, const Values<float>& values) {
  const std::size_t cases = c["cases"];
  const std::size_t variables = c["variables"];
  const auto x = c.input<float>("x", cases * variables, values);
  const auto gram = c.output<float>("gram", variables * variables);
  const auto call = [=](Gram any, cudaStream_t stream) {
    any(x, gram, cases, static_cast<int>(variables), stream);
  };
  const double products = 0.5 * static_cast<double>(x.size * (variables + 1));  // of one triangle
  c.needs({4 * static_cast<double>(x.size + gram.size), products});
  c.rate(2e-9 * products, "GFLOP/s");
  c.race("one CPU core", [=] { keep(gram_on_cpu(x.period, cases, variables).data()); });
  if (library_share > 0)
    c.race("cuBLAS", [=, &c] { call(library_gram, c.trial().stream()); }, library_share);
  c.call([&](cudaStream_t stream) { call(function, stream); });
  c.expect_read(x);
  const Product right{variables, variables, cases, {x.period, cases, 1}, {x.period, cases, 1}};
  expect_product(c, gram, right, [&](const std::vector<float>& actual, Entry wrong) {
    return diagnose(actual, right, wrong, is_telling(c.shape().pattern));
  });
}

Blocks common(const Blocks& some, const Blocks& others) {
  Blocks both;
  std::ranges::set_intersection(some, others, std::inserter(both, both.end()));
  return both;
}

}  // namespace

Problem gram_problem(Gram gram, std::size_t most_cases, std::size_t most_variables,
                     double library_share) {
  constexpr std::size_t most_elements = 1 << 30;
  const auto cost = [](const Shape& shape) {
    const auto variables = static_cast<double>(shape.sides[1]);
    return static_cast<double>(shape.sides[0] + 32) * (variables + 8) * variables / 8;
  };
  const std::size_t several = std::min<std::size_t>(most_variables, 33);
  // The first case is 3 by 2, in which a mix-up of the two sides stays in bounds, and can be named.
  return {.parameters = {{"cases", 0, most_cases, {4, 36, 4101}, {3, 1, 2}},
                         {"variables",
                          1,
                          most_variables,
                          {3, std::min<std::size_t>(most_variables, 66)},
                          {2, 1, 3}}},
          .check = [=](Case& c) { check(c, gram, library_share, values_of_x(c)); },
          .most_elements = most_elements,
          .unaligned = {"x", "gram"},
          .patterns = patterns::factors,
          .cost = cost,
          // Either side of every size of tile.
          .small = {{{1000, 3}},        {{64, 4}},   {{9, 5}},   {{31, 6}},     {{129, 7}},
                    {{260, 8}},         {{2053, 2}}, {{38, 4}},  {{7, 9}},      {{17, 15}},
                    {{16, 16}},         {{15, 17}},  {{33, 31}}, {{64, 32}},    {{65, 33}},
                    {{20, 35}, {1, 1}}, {{5, 63}},   {{8, 64}},  {{3, 65}},     {{2, 127}},
                    {{4, 128}},         {{35, 129}}, {{0, 3}},   {{0, several}}},
          .large = {{{1000, 3}, {}, Pattern::fractions}, {{40, several}, {}, Pattern::fractions}},
          .varied = {{{36, 4}}},
          .limits = {{{most_cases, std::min(most_variables, most_elements / most_cases)}},
                     {{3, most_variables}},
                     {{std::min(most_cases, most_elements / most_variables), most_variables}}},
          .ordinary = {{{100, 50}}},
          .shown = {{1000, 3}}};
}

void check_mirrored(Problem problem, Gram gram, const Shape& shape) {
  // With so few cases, every other element of X is in the thousands.
  constexpr float first_column = 3;
  constexpr float last_column = 5;
  const std::size_t last = shape.sides[1] - 1;
  const float* top_right = nullptr;
  const float* bottom_left = nullptr;
  problem.check = [&](Case& c) {
    const auto marked = [&](Random& random, std::size_t count) {
      std::vector<float> x = values_of_x(c).ordinary(random, count);
      x.front() = first_column;
      x[count - c["cases"]] = last_column;
      return x;
    };
    const auto corners = c.output<float>("gram", c["variables"] * c["variables"]);
    top_right = corners + (c["variables"] - 1);
    bottom_left = corners + (corners.size - c["variables"]);
    backend::watch({{first_column, last_column}, {top_right, bottom_left}});
    check(c, gram, 0, {marked});
  };
  const Activity seen = problem.run(shape);

  // A block that writes a corner without reading both of its columns is only copying or clearing.
  const Blocks informed = common(seen.readers.at(first_column), seen.readers.at(last_column));
  const Blocks top = common(informed, seen.writers.at(top_right).all);
  const Blocks bottom = common(informed, seen.writers.at(bottom_left).all);
  expect_technique(
      top.empty() || bottom.empty() || !common(top, bottom).empty(),
      {not_mirrored,
       fmt::format(
           "entries (0, {0}) and ({0}, 0) are computed by different blocks, though they are equal",
           last)});
  // Blocks that share out the cases add to an entry. Those that store it have each done it all.
  const std::size_t repeats = common(informed, seen.writers.at(top_right).plain).size();
  expect_technique(
      repeats <= 1,
      {not_mirrored,
       fmt::format("{} blocks each compute entry (0, {}), but one is enough", repeats, last)});
}

}  // namespace ch04
