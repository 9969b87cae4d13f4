#include "tests/ch03/dot_product.hpp"

using namespace grading;
using namespace ch03;

namespace {

void check(Case& c) {
  const auto dot = [](auto... arguments) { workbook::fast_dot(arguments...); };
  c["double"] == 1 ? void(check_dot<double>(c, dot, 0.5)) : void(check_dot<float>(c, dot, 0.5));
}

void technique(const Problem& problem) {
  for (const std::size_t is_double : {0, 1}) {
    const Activity activity = problem.run({{65'539, is_double}});
    for (const char* buffer : {"a", "b"}) expect_wide_accesses(activity, buffer);
    expect_technique(activity.shuffles > 0, {no_shuffle, "no warp executes a shuffle"});
    note_cost(activity);
    // These pointers are multiples of 16, but of nothing larger.
    const std::size_t pack = is_double == 1 ? 2 : 4;
    const Activity shifted = problem.run({{65'539, is_double}, {pack, 3 * pack, 0}});
    for (const char* buffer : {"a", "b"}) expect_wide_accesses(shifted, buffer);
  }
}

const Tests tests({.parameters = {{"n"}, variant("double", "arrays of double")},
                   .check = check,
                   .unaligned = {"a", "b", "result"},
                   .patterns = patterns::factors,
                   .is_capturable = true,
                   .large = {{{1'000'003, 0}}, {{100'003, 0}, {1, 0, 0}, Pattern::fractions}},
                   .huge = {{{stalling_size, 0}}, {{3 << 20, 1}}},
                   .varied = {{{1}}, {{5}}, {{1030}}},
                   .timed = {{{timed_size, 0}}, {{timed_size / 2, 1}}},
                   .rival_speeds = {{"one CPU core", {14.1, 14.1}}, {"cuBLAS", {2810, 2800}}},
                   .shown = {{100}},
                   .technique = technique});

}  // namespace
