#include "chapters/ch02/contract.hpp"
#include "tests/ch02/addition.hpp"

using namespace grading;
using namespace ch02;

namespace {

void check(Case& c) {
  check_addition<float>(c, [&](auto a, auto b, auto out, std::size_t n, cudaStream_t stream) {
    workbook::vector_add(a, b, out, n, c.integer("block_size"), stream);
  });
}

void technique(const Problem& problem) {
  for (const auto& [n, block_size] : {std::pair{500U, 100U}, {5000U, 256U}, {70'000U, 1U}}) {
    const Activity activity = problem.run({{n, block_size}});
    expect_block_size(activity, block_size);
    expect_threads(activity, n);
    expect_at_most(times_stored(activity, "out", n * sizeof(float)), 4, topic::repeated_work,
                   "each element is written {:.3g} times on average");
    if (block_size == 256) note_cost(activity);
  }
}

const Tests tests({.parameters = {{"n"},
                                  setting("block_size", 1, 1024, {32, 1, 100, 256, 1024}, 256)},
                   .check = check,
                   .unaligned = {"a", "b", "out"},
                   .patterns = patterns::reals,
                   .large = {{{1'000'003, 15}}},  // more than 65,535 blocks
                   .limits = {{{(1 << 30) - 1}}, {{1 << 30}}, {{1 << 30, 1}}, {{1 << 30, 1000}}},
                   .ordinary = {{{1000}}, {{300'007}}},
                   .timed = {{{timed_size}}},
                   .rival_speeds = {{"one CPU core", {12.3}}},
                   .shown = {{10, 32}},
                   .technique = technique});

}  // namespace
