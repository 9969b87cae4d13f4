#include <deque>

#include "chapters/ch11/lab/layers.hpp"
#include "common/grading/problems/matmul_rival.hpp"
#include "common/lab/problems/matmul.hpp"

namespace ch11 {
namespace {

using namespace lab;

template <std::size_t columns>
Comparison norm_beside_pytorch() {
  const std::size_t n = fitting(1 << 28, 2 * sizeof(float));
  if (n < columns) throw Skipped("one row is larger than --max-size");
  const Pytorch peer{"PyTorch", "layer_norm", {{n / columns, columns}}};
  const Rows rows(n / columns, columns);
  return peer.compare(count(rows.rows) + " rows of " + count(columns),
                      rows.task(), peer.cases[0], {.bytes = rows.bytes()});
}

// Runs the tasks one after another.
Task all_of(const std::vector<Task>& tasks) {
  const auto each = [&](Action Task::* step) {
    return [=] {
      for (const Task& task : tasks) (task.*step)();
    };
  };
  return {each(&Task::run), each(&Task::poison), each(&Task::verify)};
}

template <std::size_t height, std::size_t columns>
Comparison int4_beside_cublas() {
  // Together, the matrices are far larger than the L2 cache.
  constexpr int matrices = 8;
  const std::size_t room = fitting(height * columns, matrices * 3);
  if (room < columns) throw Skipped("one row is larger than --max-size");
  const std::size_t rows = room / columns;
  std::deque<PackedMatrix> packed;
  std::deque<Factors> halves;
  std::vector<Task> ours;
  std::vector<Task> theirs;
  for (int i = 0; i < matrices; ++i) {
    ours.push_back(packed.emplace_back(rows, columns).task());
    theirs.push_back(halves.emplace_back(1, rows, columns)
                         .task(grading::matmul::cublas_matmul));
  }
  Comparison result = compare_graphs(
      count(rows) + " × " + count(columns), all_of(ours), "cuBLAS on halves",
      all_of(theirs), {.bytes = packed[0].bytes()});
  result.our_time = result.our_time.scaled(1.0 / matrices);
  result.peer_time = result.peer_time.scaled(1.0 / matrices);
  return result;
}

Comparison decode_beside_cudnn() {
  constexpr std::size_t heads = 32;
  constexpr std::size_t width = 128;
  const std::size_t length =
      fitting(heads * width << 15, 2 * sizeof(__half)) / (heads * width);
  if (length == 0) throw Skipped("the heads are larger than --max-size");
  const Pytorch peer{
      "cuDNN", "cudnn_attention", {{heads, 1, length, width, 0}}};
  const Cache cache(heads, length, width);
  return peer.compare(
      count(heads) + " × " + count(length) + " × " + count(width), cache.task(),
      peer.cases[0], {.bytes = cache.bytes()});
}

const Bench rows{{"layer_norm", 1.0, norm_beside_pytorch<768>},
                 {"layer_norm", 1.0, norm_beside_pytorch<4096>},
                 {"int4_matvec", 3.2, int4_beside_cublas<14'336, 4096>},
                 {"int4_matvec", 3.6, int4_beside_cublas<28'672, 8192>},
                 {"decode_attention", 1.0, decode_beside_cudnn}};

}  // namespace
}  // namespace ch11
