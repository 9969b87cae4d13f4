#include "chapters/ch13/contract.hpp"
#include "tests/ch13/technique.hpp"

using namespace grading;

namespace {

Finding diagnose(const Case& c, const Input<float>& in, const Finding& plain, float actual,
                 std::size_t wrong) {
  const std::size_t columns = c["columns"];
  const std::size_t row = wrong % c["rows"];
  const std::size_t column = wrong / c["rows"];
  Finding placed = plain.with(fmt::format("It belongs to row {} and column {} of in", row, column));
  if (actual == 0 && std::ranges::count(in.period, 0) == 0)
    return placed.with("wrong-corner", "A load gives 0 outside its matrix");
  // Only where no other element has that value does it show where it came from.
  if (c.is_sample() || std::ranges::count(in.period, actual) != 1) return placed;
  const std::size_t source = std::ranges::find(in.period, actual) - in.period.begin();
  const std::size_t from_row = source / columns;
  const std::size_t from_column = source % columns;
  const std::string origin =
      fmt::format("That value is from row {} and column {}", from_row, from_column);
  const auto is_other_pack = [](std::size_t a, std::size_t b) {
    return (a ^ b) < 32 && (a ^ b) % 4 == 0;
  };
  if (from_row == column && from_column == row)
    return placed.with("wrong-corner", origin + ", so it has not been transposed");
  if (is_other_pack(from_row, row) && is_other_pack(from_column, column))
    return placed.with("wrong-swizzle", origin + ", which is another pack of the same box");
  if (from_row % 32 == row % 32 && from_column % 32 == column % 32)
    return placed.with("wrong-corner", origin + ", which is the same place in another box");
  return placed.with(origin);
}

void check(Case& c) {
  const std::size_t rows = c["rows"];
  const std::size_t columns = c["columns"];
  const auto in = c.input<float>("in", rows * columns);
  const auto out = c.output<float>("out", in.size);
  c.race_copy(out, in, 0.5);
  c.call([&](cudaStream_t stream) {
    workbook::tma_transpose(in, out, c.integer("rows"), c.integer("columns"), stream);
  });
  c.expect(
      out, [&](std::size_t i) { return in[i % rows * columns + i / rows]; },
      [&](const Finding& plain, const std::vector<float>& actual, std::size_t i) {
        return diagnose(c, in, plain, actual[i], i);
      });
}

void technique(const Problem& problem) {
  ch13::expect_tensor_copies(problem.run({{36, 72}}), {"in", "out"});
  const Activity whole = problem.run({{128, 128}});
  ch13::expect_tensor_copies(whole, {"in", "out"});
  note_cost(whole);
}

constexpr std::size_t longest = 1 << 20;

Parameter side(const char* name, std::size_t typical) {
  return {
      .name = name, .most = longest, .typical = {typical}, .edges = {32, 4, 64, 0}, .multiple = 4};
}

const Tests tests({.parameters = {side("rows", 36), side("columns", 20)},
                   .check = check,
                   .most_elements = 1 << 30,
                   .patterns = {Pattern::zeros, Pattern::huge, Pattern::tiny},
                   .is_capturable = true,
                   .cost =
                       [](const Shape& shape) {
                         return static_cast<double>((shape.sides[0] + 64) * (shape.sides[1] + 64));
                       },
                   .small = {{{28, 36}}, {{68, 132}}, {{4, 260}}, {{260, 4}}},
                   .large = {{{516, 388}}, {{8, 4100}}, {{4100, 8}}},
                   .on_gpu = {{{4100, 2052}}},
                   .varied = {{{36, 68}}},
                   .limits = {{{longest, 4}},
                              {{4, longest}},
                              {{longest, 1024}},
                              {{1024, longest}},
                              {{1 << 15, 1 << 15}}},
                   .ordinary = {{{128, 256}}},
                   .timed = {{{8192, 8192}}},
                   .rival_speeds = {{"a copy", {2820}}},
                   .shown = {{4, 4}},
                   .technique = technique});

}  // namespace
