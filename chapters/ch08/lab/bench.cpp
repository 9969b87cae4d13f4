#include "chapters/ch08/contract.hpp"
#include "chapters/ch08/lab/both_copies.hpp"
#include "chapters/ch08/lab/pinned_values.hpp"
#include "common/lab/problems/softmax.hpp"
#include "tests/ch08/rivals.hpp"

namespace ch08 {
namespace {

using namespace lab;

template <std::size_t columns>
Comparison beside_pytorch() {
  return softmax_beside_pytorch(workbook::fast_softmax,
                                {32, 1024, 3001, 32'768, 50'257, 131'072},
                                columns);
}

Comparison beside_stages_in_turn() {
  constexpr int rounds = 256;
  const PinnedValues values;
  Comparison result = compare(
      count(values.n) + " values, 256 rounds, with copies",
      values.task(workbook::streamed_scramble, rounds), "the same in turn",
      values.task(scramble_in_turn, rounds), {}, until_idle);
  result.floor = {time_both_copies(values.n * sizeof(std::uint32_t)).median,
                  "both copies at once"};
  return result;
}

const Bench rows{{"fast_softmax", 1.1, beside_pytorch<32>},
                 {"fast_softmax", 1.0, beside_pytorch<1024>},
                 {"fast_softmax", 1.0, beside_pytorch<3001>},
                 {"fast_softmax", 1.7, beside_pytorch<32'768>},
                 {"fast_softmax", 1.25, beside_pytorch<50'257>},
                 {"fast_softmax", 1.25, beside_pytorch<131'072>},
                 {"streamed_scramble", 1.9, beside_stages_in_turn}};

}  // namespace
}  // namespace ch08
