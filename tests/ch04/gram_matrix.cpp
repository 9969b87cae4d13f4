#include "tests/ch04/gram_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include "common/grading/backend.hpp"
#include "common/grading/sums.hpp"
#include "tests/ch04/diagnosis.hpp"
#include "tests/ch04/reference.hpp"
#include "tests/ch04/rivals.hpp"

using namespace grading;

namespace ch04 {
namespace {

class Product {
 public:
  explicit Product(const Case& c)
      : trial("cases = {}{} and variables = {}{}", c.cases,
              c.data == Data::fractions ? " (fractions)" : "", c.variables,
              offsets_text(", and x and gram", {c.x_offset, c.gram_offset}, sizeof(float))),
        host(c.data == Data::primes
                 ? Matrix{c.cases, c.variables, first_primes<float>(c.cases * c.variables)}
             : c.data == Data::whole ? whole_matrix(trial.random(), c.cases, c.variables)
                                     : fractional_matrix(trial.random(), c.cases, c.variables)),
        x(trial.input("x", host.values, c.x_offset)),
        gram(trial.output<float>("gram", c.variables * c.variables, c.gram_offset)),
        exact_(c.data != Data::fractions) {}

  void set(std::size_t i, float value) { x.set(i, host.values[i] = value); }

  std::optional<Finding> run(Gram function) {
    trial.run([&](cudaStream_t stream) {
      function(x, gram, host.cases, static_cast<int>(host.variables), stream);
    });
    return compare_gram(gram.download(), host, exact_, trial.random());
  }

  void check(Gram function) {
    expect_none(run(function));
    trial.expect_work_in_kernels(host.values.size());
  }

  Trial trial;
  Matrix host;
  Array<float> x, gram;

 private:
  bool exact_;
};

Blocks common(const Blocks& some, const Blocks& others) {
  Blocks both;
  std::ranges::set_intersection(some, others, std::inserter(both, both.end()));
  return both;
}

// Fails at the first shape that shows a mistake in numbers that can be checked
// by hand. Returns if there is none.
void fail_by_hand(Gram gram, const Case& c) {
  constexpr std::size_t most_elements = 260;  // so that sums of products of primes stay exact
  const std::set<std::size_t> widths{1, 2, 3, 5, 9, 17, 33, 65, c.variables};
  for (const std::size_t cases : {1, 2, 3}) {
    for (const std::size_t variables : widths) {
      if (variables > std::max<std::size_t>(c.variables, 2) || cases * variables > most_elements)
        break;
      Product product({cases, variables, Data::primes, c.x_offset, c.gram_offset});
      std::optional<Finding> finding;
      // A hazard may spoil the numbers. It does not put another column in the place of one.
      if (!has_hazards([&] { finding = product.run(gram); }) ||
          holds_products_of_columns(product.gram.download(), product.host))
        expect_none(finding);
    }
  }
}

Case case_of(const Shape& shape) {
  return {shape.sides[0], shape.sides[1], Data::whole, shape.offset(0), shape.offset(1)};
}

void sample_gram(Gram function, const Case& c) {
  Sample sample("cases = {} and variables = {}{}", c.cases, c.variables,
                offsets_text(", and x and gram", {c.x_offset, c.gram_offset}, sizeof(float)));
  const std::vector<float> signs = signs_for_sample<float>(sample.trial.random(), c.cases);
  const float* x = sample.input("x", c.cases * c.variables, signs, c.x_offset);
  auto* gram = sample.output<float>("gram", c.variables * c.variables, c.gram_offset);
  sample.trial.run([&](cudaStream_t stream) {
    function(x, gram, c.cases, static_cast<int>(c.variables), stream);
  });
  sample.expect_all_read(x);
  sample.expect_all_written(gram);

  const std::size_t period = signs.size();
  const auto entry = [&](std::size_t index) {
    const std::size_t left = index / c.variables * c.cases % period;
    const std::size_t right = index % c.variables * c.cases % period;
    double sum = 0;
    for (std::size_t i = 0; i < std::min(period, c.cases); ++i) {
      const std::size_t repeats = (c.cases - i - 1) / period + 1;
      sum +=
          signs[(left + i) % period] * signs[(right + i) % period] * static_cast<double>(repeats);
    }
    return static_cast<float>(sum);
  };
  const bool is_exact = !backend::is_simulator || c.cases <= 1 << 24;
  sample.expect_values(gram, entry,
                       is_exact ? 0 : sum_tolerance<float> * static_cast<double>(c.cases));
}

}  // namespace

Search search_of(Gram gram, std::size_t most_cases, std::size_t most_variables) {
  constexpr std::size_t most_elements = 1 << 30;
  const std::size_t variables_when_tall =
      std::min<std::size_t>(most_variables, most_elements / most_cases);
  return {.sides = {{1, most_cases, {4, 36, 4101}},
                    {1, most_variables, {3, std::min<std::size_t>(most_variables, 66)}}},
          .most_elements = most_elements,
          .misalignments = {{1, 0}, {2, 2}, {0, 1}},
          .cost =
              [](const Shape& shape) {
                const auto cases = static_cast<double>(shape.sides[0]);
                const auto variables = static_cast<double>(shape.sides[1]);
                return (cases + 32) * (variables + 8) * variables / 8;
              },
          .sample = [=](const Shape& shape) { sample_gram(gram, case_of(shape)); },
          .whole = [=](const Shape& shape) { check_gram(gram, case_of(shape)); },
          .limits = {{{most_cases, variables_when_tall}},
                     {{3, most_variables}},
                     {{std::min(most_cases, most_elements / most_variables), most_variables}}}};
}

Activity check_gram(Gram gram, const Case& c) {
  Product product(c);
  const std::optional<Finding> finding = product.run(gram);
  if (finding && finding->topic != topic::precision && finding->topic != topic::triangle_missing) {
    fail_by_hand(gram, c);
    Product(c).check(gram);  // again, so that the report is of this case
  }
  expect_none(finding);
  product.trial.expect_work_in_kernels(product.host.values.size());
  return product.trial.activity();
}

void check_small_shapes(Gram gram, std::size_t most_variables) {
  const std::vector<Case> cases{{1, 1},
                                {2, 1},
                                {3, 2},
                                {2, 3},
                                {1000, 3},
                                {1000, 3, Data::fractions},
                                {64, 4},
                                {9, 5},
                                {31, 6},
                                {129, 7},
                                {260, 8},
                                {2053, 2},
                                {38, 4},
                                {36, 4, Data::whole, 1, 0},
                                {36, 4, Data::whole, 2, 2},
                                {36, 4, Data::whole, 0, 1},
                                {7, 9},
                                {17, 15},
                                {16, 16},
                                {15, 17},
                                {33, 31},
                                {64, 32},
                                {65, 33},
                                {40, 33, Data::fractions},
                                {20, 35, Data::whole, 1, 1},
                                {5, 63},
                                {8, 64},
                                {3, 65},
                                {2, 127},
                                {4, 128},
                                {35, 129},
                                {0, 3}};
  for (const Case& c : cases) {
    if (c.variables <= most_variables) check_gram(gram, c);
  }
}

void check_mirrored(Gram gram, const Case& c) {
  Product product(c);
  const std::size_t last = c.variables - 1;
  // With so few cases, every other element of X is in the thousands.
  const float first_column = 3;
  const float last_column = 5;
  product.set(0, first_column);
  product.set(last * c.cases, last_column);
  const float* top_right = product.gram + last;
  const float* bottom_left = product.gram + last * c.variables;
  backend::watch({{first_column, last_column}, {top_right, bottom_left}});
  product.check(gram);

  // A block that writes a corner without reading both of its columns is only copying or clearing.
  const Activity& seen = product.trial.activity();
  const Blocks informed = common(seen.readers.at(first_column), seen.readers.at(last_column));
  const Blocks top = common(informed, seen.writers.at(top_right).all);
  const Blocks bottom = common(informed, seen.writers.at(bottom_left).all);
  expect_technique(
      top.empty() || bottom.empty() || !common(top, bottom).empty(),
      {topic::not_mirrored,
       fmt::format(
           "entries (0, {0}) and ({0}, 0) are computed by different blocks, though they are equal",
           last)});
  // Blocks that share out the cases add to an entry. Those that store it have each done it all.
  const std::size_t repeats = common(informed, seen.writers.at(top_right).plain).size();
  expect_technique(
      repeats <= 1,
      {topic::not_mirrored,
       fmt::format("{} blocks each compute entry (0, {}), where one would do", repeats, last)});
}

void expect_split_cases(const Activity& activity) {
  const auto widest = std::ranges::max_element(activity.launches, {}, &Launch::blocks);
  expect_technique(
      widest->blocks > 1,
      {topic::not_split, "one block does all the work, and the rest of the card is idle",
       widest->where});
}

void check_speed(Gram gram, Case c, double library_share) {
  c.cases = fitting(c.cases, c.variables * sizeof(float));
  Product product(c);
  const auto timed_call = [&] {
    // A change of sign in a case that is not zero moves the sums, and keeps them exact.
    const std::size_t i = product.trial.random().below(c.cases / 64) * 64;
    product.set(i, -product.host.values[i]);
    product.check(gram);
    return product.trial.seconds();
  };
  std::vector<Rival> rivals{{"one CPU core", [&] { keep(gram_on_cpu(product.host).data()); }}};
  if (library_share > 0) {
    const auto library = [&] {
      library_gram(product.x, product.gram, c.cases, static_cast<int>(c.variables),
                   product.trial.stream());
    };
    rivals.push_back({"cuBLAS", library, library_share});
  }
  // A multiplication and an addition for each case of each entry in one triangle.
  expect_speed(timed_call, rivals,
               {1e-9 * static_cast<double>(c.cases * c.variables * (c.variables + 1)), "GFLOP/s"});
}

void profile_gram(Gram gram, std::vector<Case> shapes, std::size_t most_cases,
                  std::size_t most_variables) {
  const auto chosen = choose({{"size", shapes[0].cases, 1, most_cases},
                              {"variables", shapes[0].variables, 1, most_variables}});
  if (!options().chosen.empty()) shapes = {{chosen[0], chosen[1]}};
  for (const Case& c : shapes) {
    const auto elements = static_cast<double>(c.cases * c.variables);
    const auto variables = static_cast<double>(c.variables);
    profile_case({.bytes = sizeof(float) * (elements + variables * variables),
                  .operations = elements * (variables + 1) / 2},
                 [&] { sample_gram(gram, c); });
  }
}

void check_chosen_case(Gram gram, std::size_t most_cases, std::size_t most_variables) {
  const auto chosen = choose(
      {{"size", 1000, 0, most_cases}, {"variables", 3, 1, most_variables}, {"offset", 0, 0, 63}});
  Product({chosen[0], chosen[1], Data::whole, chosen[2], chosen[2]}).check(gram);
}

}  // namespace ch04
