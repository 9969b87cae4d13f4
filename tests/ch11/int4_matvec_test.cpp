#include <ranges>

#include "chapters/ch11/contract.hpp"
#include "common/grading/grading.hpp"
#include "common/grading/halves.hpp"
#include "common/grading/sums.hpp"
#include "tests/ch11/topics.hpp"

using namespace grading;
using namespace ch11;

namespace {

constexpr std::size_t group = workbook::int4_group;

enum Numbers : std::size_t { whole_numbers, fractions, large_numbers };

// A way to read the weights. Every way but the default is a mistake.
struct Reading {
  std::array<int, 8> nibbles = {0, 1, 2, 3, 4, 5, 6, 7};  // that hold a word's weights
  int offset = 8;
  bool is_signed = false;
  bool scale_follows_row = true;
  bool scale_follows_group = true;
};

struct Mistake {
  Reading reading;
  const char* topic;
  const char* evidence;
};

const std::array usual_mistakes{
    Mistake{
        {{7, 6, 5, 4, 3, 2, 1, 0}}, nibble_order, "counts the nibbles from the high end of a word"},
    Mistake{{{1, 0, 3, 2, 5, 4, 7, 6}}, nibble_order, "takes the high nibble of each byte first"},
    Mistake{{{0, 4, 1, 5, 2, 6, 3, 7}},
            nibble_order,
            "takes the nibbles in the order 0, 4, 1, 5, 2, 6, 3, 7"},
    Mistake{{.offset = 0}, nibble_value, "does not subtract 8 from each nibble"},
    Mistake{{.offset = 7}, nibble_value, "subtracts 7 from each nibble, and not 8"},
    Mistake{{.is_signed = true}, nibble_value, "reads each nibble as a two's complement number"},
    Mistake{{.scale_follows_row = false}, wrong_group, "uses the scales of row 0 for every row"},
    Mistake{{.scale_follows_group = false},
            wrong_group,
            "uses a row's first scale for all its groups"}};

struct Factors {
  Input<std::uint32_t> weights;
  Input<__half, float> scales, x;

  Expected product(std::size_t row, const Reading& reading = {}) const {
    Sum sum;
    double bound = 0;  // which allows for a sum of nibbles from which the 8s are subtracted later
    for (std::size_t j = 0; j < x.size; ++j) {
      const auto nibble =
          static_cast<int>(weights[(row * x.size + j) / 8] >> 4 * reading.nibbles[j % 8] & 15);
      const double scale = scales[(reading.scale_follows_row ? row * x.size / group : 0) +
                                  (reading.scale_follows_group ? j / group : 0)];
      sum.add(((reading.is_signed ? nibble ^ 8 : nibble) - reading.offset) * scale, x[j]);
      bound += std::abs(scale * x[j]);
    }
    sum.magnitude += bound;
    return sum.expected<float>(0x1p-10);
  }
};

// Whole numbers are odd, and small enough that every order of summing gives the exact result.
Values<float> numbers(const Case& c, double largest_fraction, std::uint64_t largest, float unit) {
  const auto make = [=, kind = c["numbers"]](Random& random, std::size_t count) {
    std::vector<float> values(count);
    for (float& value : values) {
      const auto odd =
          static_cast<float>(2 * random.below(largest + 1)) - static_cast<float>(largest);
      value = kind == fractions ? static_cast<float>(largest_fraction * random.signed_unit())
                                : odd * (kind == large_numbers ? unit : 1);
    }
    return values;
  };
  return {.ordinary = make,
          .extremes = {-static_cast<float>(largest), static_cast<float>(largest)}};
}

Finding diagnose(const Factors& factors, const Finding& plain, const std::vector<float>& actual,
                 std::size_t wrong) {
  if (is_garbage(actual[wrong])) return plain;
  const auto first_rows = std::views::iota(wrong, std::min(wrong + 8, actual.size()));
  for (const Mistake& mistake : usual_mistakes) {
    const auto is_predicted = [&](std::size_t row) {
      const auto [value, tolerance] = factors.product(row, mistake.reading);
      return tolerance == 0 && actual[row] == value;
    };
    if (std::ranges::all_of(first_rows, is_predicted))
      return plain.with(mistake.topic, std::string("That ") + mistake.evidence);
  }
  if (std::isinf(actual[wrong]))
    return plain.with(half_sums, "A half is infinite above 65,504, so the products must be floats");
  return plain;
}

void check(Case& c) {
  const std::size_t rows = c["rows"];
  const std::size_t columns = c["columns"];
  const bool is_long = columns > 1024;
  const Factors factors{c.input<std::uint32_t>("weights", rows * columns / 8),
                        c.input<__half, float>("scales", rows * columns / group,
                                               numbers(c, 0.01, is_long ? 3 : 7, 4)),
                        c.input<__half, float>("x", columns, numbers(c, 4, is_long ? 3 : 61, 512))};
  const auto y = c.output<float>("y", rows);
  c.works_on(factors.weights.size);
  c.race_bandwidth(0.25);
  c.call([&](cudaStream_t stream) {
    workbook::int4_matvec(factors.weights, factors.scales, factors.x, y, c.integer("rows"),
                          c.integer("columns"), stream);
  });
  c.expect_read(factors.weights);
  c.expect(
      y, [&](std::size_t row) { return factors.product(row); }, std::bind_front(diagnose, factors));
}

void technique(const Problem& problem) {
  constexpr std::size_t bytes = 64 * 4096 / 2;
  const Activity activity = problem.run({{64, 4096}});
  const sim::Trace& where = main_launch(activity).where;
  expect_at_most(static_cast<double>(activity.bytes_written), bytes, weights_unpacked,
                 "kernels store {} bytes in global memory, which is more than the packed weights",
                 where);
  expect_at_most(times_loaded(activity, "weights", bytes), 1.5, read_again,
                 "each word of weights is loaded {:.3g} times on average, but once is enough",
                 where);
  expect_coalesced(activity, "weights");
  note_cost(activity);
}

Parameter numbers_parameter() {
  Parameter parameter = setting("numbers", 0, large_numbers, {whole_numbers});
  parameter.words = [](std::size_t kind) {
    return std::array{"", "fractions", "products that are too large for a half"}.at(kind);
  };
  return parameter;
}

constexpr std::size_t most_rows = 1 << 24;
constexpr std::size_t most_columns = 1 << 16;

const Tests tests(
    {.parameters = {{"rows", 0, most_rows, {5}, {4, 1, 3, 17, 67, 0}},
                    {.name = "columns",
                     .most = most_columns,
                     .typical = {256},
                     .edges = {128, 384, 1152, 0},
                     .multiple = group},
                    numbers_parameter()},
     .check = check,
     .most_elements = std::size_t{1} << 33,
     .fits = [](const Shape& shape) { return shape.sides[0] * shape.sides[1] / 8 <= 1 << 30; },
     .patterns = {Pattern::zeros, Pattern::constant, Pattern::extremes},
     .is_capturable = true,
     .cost =
         [](const Shape& shape) {
           return static_cast<double>(shape.sides[0] * (shape.sides[1] + 512));
         },
     .small = {{{9, 256, fractions}}, {{9, 256, large_numbers}}, {{5, 4224}}},
     .large = {{{1031, 128}}, {{9, 11'008, fractions}}, {{3, most_columns}}},
     .on_gpu = {{{300'001, 128}}, {{4099, 4096, fractions}}},
     .varied = {{{6, 256}}},
     .limits = {{{most_rows, 512}}, {{1 << 17, most_columns}}},
     .ordinary = {{{64, 1024}}},
     .timed = {{{28'672, 8192}}},
     .rival_speeds = {{"a copy", {2250}}},
     .shown = {{2, 128}},
     .technique = technique});

}  // namespace
