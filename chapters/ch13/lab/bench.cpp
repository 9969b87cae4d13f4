#include "chapters/ch13/contract.hpp"
#include "common/lab/problems/attention.hpp"
#include "common/lab/problems/matmul.hpp"
#include "common/lab/problems/softmax.hpp"
#include "tests/ch13/rivals.hpp"

namespace ch13 {
namespace {

using namespace lab;

Comparison beside_copy() {
  std::size_t side = 1 << 14;
  const std::size_t room = fitting(side * side, Matrix::bytes_each);
  while (side * side > room) side /= 2;
  const Matrix matrix(side * side);
  const float* in = matrix.in.data();
  float* out = matrix.out.data();
  const auto transpose = [=] {
    workbook::tma_transpose(in, out, static_cast<int>(side),
                            static_cast<int>(side), stream());
  };
  const auto verify = [=] {
    for (std::size_t i = 0; i <= 8; ++i) {
      for (std::size_t j = 0; j <= 8; ++j) {
        const std::size_t row = (side - 1) * i / 8;
        const std::size_t column = (side - 1) * j / 8;
        expect(to_host(in + row * side + column, 1) ==
                   to_host(out + column * side + row, 1),
               "the transpose");
      }
    }
  };
  return compare(count(side) + " × " + count(side),
                 {transpose, [=] { poison(out, side * side); }, verify},
                 "cudaMemcpyAsync",
                 matrix.copy_task([=] { copy(out, in, side * side); }),
                 {.bytes = 2.0 * static_cast<double>(matrix.in.bytes())});
}

Comparison beside_pytorch() {
  constexpr std::size_t columns = 1 << 17;
  return softmax_beside_pytorch(workbook::cluster_softmax, {columns}, columns);
}

template <std::size_t m, std::size_t n = m, std::size_t k = m>
Comparison beside_cublas() {
  return matmul_beside_cublas(workbook::hopper_matmul, library_matmul, m, n, k);
}

template <std::size_t length, bool causal>
Comparison beside_cudnn() {
  return attention_beside({"cuDNN", "cudnn_attention"},
                          workbook::hopper_attention, length, causal);
}

// The target of cluster_softmax is 1.15 times the speed of fast_softmax.
const Bench rows{{"tma_transpose", no_target, beside_copy},
                 {"cluster_softmax", 1.8, beside_pytorch},
                 {"hopper_matmul", 0.95, beside_cublas<2048>},
                 {"hopper_matmul", 1.0, beside_cublas<4096>},
                 {"hopper_matmul", 1.0, beside_cublas<8192>},
                 {"hopper_matmul", 0.9, beside_cublas<5000, 3000, 7000>},
                 {"hopper_attention", 0.85, beside_cudnn<1024, false>},
                 {"hopper_attention", 0.95, beside_cudnn<4096, false>},
                 {"hopper_attention", 0.97, beside_cudnn<16'384, false>},
                 {"hopper_attention", 0.85, beside_cudnn<1024, true>},
                 {"hopper_attention", 0.95, beside_cudnn<4096, true>},
                 {"hopper_attention", 0.97, beside_cudnn<16'384, true>}};

}  // namespace
}  // namespace ch13
