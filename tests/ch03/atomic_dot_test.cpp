#include "tests/ch03/dot_product.hpp"

using namespace grading;

namespace {

void check(Case& c) {
  ch03::check_dot<float>(
      c, [](auto a, auto b, auto result, std::size_t n, void*, cudaStream_t stream) {
        workbook::atomic_dot(a, b, result, n, stream);
      });
}

const Tests tests({.parameters = {{"n", 0, 1 << 16}},
                   .check = check,
                   .unaligned = {"a", "b", "result"},
                   .patterns = patterns::factors,
                   .large = {{{1 << 16}}, {{1 << 16}, {}, Pattern::fractions}},
                   .ordinary = {{{1000}}, {{20'001}}},
                   .profiled = {{{1 << 16}}}});

}  // namespace
