#include "chapters/ch08/lab/both_copies.hpp"
#include "chapters/ch08/lab/matrix.hpp"
#include "chapters/ch08/lab/pinned_values.hpp"
#include "chapters/ch08/lab/pytorch.hpp"
#include "tests/ch08/rivals.hpp"

namespace ch08 {
namespace {

using namespace lab;

const std::vector<std::size_t> lengths{32, 1024, 3001, 32'768, 50'257, 131'072};

// As time_pytorch.py does it.
double behind_another_call(const Action& action) {
  action();
  return by_events(action);
}

template <std::size_t columns>
Comparison beside_pytorch() {
  static const std::size_t n = fitting(1 << 28, Matrix::bytes_each);
  if (n < columns) throw Skipped("one row is larger than --max-size");
  // One run of Python serves all the rows, since starting it takes seconds.
  static PytorchTimes theirs =
      settings().once ? PytorchTimes{} : time_pytorch(n, lengths);
  const std::size_t rows = n / columns;
  const Matrix matrix(n);
  const Task ours = matrix.softmax_task(workbook::fast_softmax, columns);
  return {.work = count(rows) + " rows of " + count(columns),
          .peer = "torch.softmax",
          .our_time = time(ours, behind_another_call),
          .peer_time = theirs.by_columns[columns],
          .floor = floor_of({.bytes = static_cast<double>(rows * columns *
                                                          Matrix::bytes_each)}),
          .note = theirs.problem.empty()
                      ? "Each call is queued behind another, so the time "
                        "excludes launch overhead."
                      : "PyTorch was not timed: " + theirs.problem + "."};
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
