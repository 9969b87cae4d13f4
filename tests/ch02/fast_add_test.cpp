#include "chapters/ch02/contract.hpp"
#include "tests/ch02/addition.hpp"

using namespace grading;
using namespace ch02;

namespace {

void check(Case& c) {
  const auto add = [](auto... arguments) { workbook::fast_add(arguments...); };
  c["double"] == 1 ? check_addition<double>(c, add, 0.5) : check_addition<float>(c, add, 0.5);
}

void technique(const Problem& problem) {
  for (const std::size_t is_double : {0, 1}) {
    // In the second case the pointers are multiples of 16, but of nothing larger.
    const std::size_t pack = is_double == 1 ? 2 : 4;
    for (const Shape& shape :
         {Shape{{65'539, is_double}}, {{65'539, is_double}, {pack, 3 * pack, 5 * pack}}}) {
      const Activity activity = problem.run(shape);
      for (const char* buffer : {"a", "b", "out"}) expect_wide_accesses(activity, buffer);
      if (shape.offsets.empty()) note_cost(activity);
    }
  }
}

const Tests tests({.parameters = {{"n"}, variant("double", "arrays of double")},
                   .check = check,
                   .unaligned = {"a", "b", "out"},
                   .patterns = patterns::reals,
                   .is_capturable = true,
                   .large = {{{1'000'003, 0}}, {{100'003, 1}, {0, 1, 0}}},
                   .varied = {{{1}}, {{2}}, {{5}}, {{34}}, {{1030}}},
                   .timed = {{{timed_size, 0}}, {{timed_size / 2, 1}}},
                   .rival_speeds = {{"one CPU core", {11.7, 13.7}},
                                    {"NVIDIA's library", {2820, 2810}}},
                   .technique = technique});

}  // namespace
