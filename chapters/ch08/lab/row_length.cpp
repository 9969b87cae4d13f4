// The same number of values, in rows of different lengths.
#include "chapters/ch08/contract.hpp"
#include "common/lab/problems/softmax.hpp"

namespace ch08 {
namespace {

using namespace lab;

template <typename MakeTask>
void sweep(const std::string& series, MakeTask task_of) {
  const Matrix matrix(fitting(1 << 28, Matrix::bytes_each));
  const std::size_t n = matrix.in.size();
  for (const std::size_t columns : sizes(4, 1 << 20, 4)) {
    if (columns > n) break;
    const Timing timing = time(task_of(matrix, columns));
    record(series, columns, gigabytes_a_second(n / columns * columns, timing),
           timing.spread);
  }
  remark("The matrix has " + count(n) +
         " floats. Each speed counts one read and one write per float.");
}

Part part(const std::string& exercise, Softmax softmax) {
  return {exercise, [=] {
            sweep(exercise, [=](const Matrix& matrix, std::size_t columns) {
              return matrix.softmax_task(softmax, columns);
            });
          }};
}

void copies() {
  sweep("a copy", [](const Matrix& matrix, std::size_t /*columns*/) {
    return matrix.copy_task(
        [&] { copy(matrix.out.data(), matrix.in.data(), matrix.in.size()); });
  });
}

Sentences finding(const Results& results) {
  Sentences sentences{
      say("A copy moves {} GB/s.", {figure(results["a copy"].mean())})};
  for (const char* exercise : {"softmax", "fast_softmax"}) {
    const Series share = results[exercise] / results["a copy"];
    sentences.push_back(
        say("{} reaches {} of that speed on rows of length {}, and only {} on "
            "rows of length {}.",
            {exercise, figure(share.highest().value), count(share.highest().x),
             figure(share.lowest().value), count(share.lowest().x)}));
  }
  return sentences;
}

const Lab experiment({.number = 2,
                      .name = "row_length",
                      .title = "Softmax, against the length of a row",
                      .x = {"columns", Scale::log2},
                      .value = {"GB/s"},
                      .parts = {part("softmax", workbook::softmax),
                                part("fast_softmax", workbook::fast_softmax),
                                {"a copy", copies}},
                      .finding = finding});

}  // namespace
}  // namespace ch08
