#include "chapters/ch10/contract.hpp"
#include "common/lab/problems/attention.hpp"
#include "common/lab/problems/matmul.hpp"
#include "tests/ch10/rivals.hpp"

namespace ch10 {
namespace {

using namespace lab;

template <std::size_t m, std::size_t n = m, std::size_t k = m>
Comparison beside_cublas() {
  return matmul_beside_cublas(workbook::mma_matmul, library_matmul, m, n, k);
}

template <std::size_t length, bool causal>
Comparison beside_flash() {
  return attention_beside({"FlashAttention-2", "flash_attention"},
                          workbook::fast_attention, length, causal);
}

const Bench rows{{"mma_matmul", 0.55, beside_cublas<4096>},
                 {"mma_matmul", 0.55, beside_cublas<8192>},
                 {"mma_matmul", no_target, beside_cublas<5000, 3000, 7000>},
                 {"fast_attention", 1.0, beside_flash<1024, false>},
                 {"fast_attention", 1.0, beside_flash<4096, false>},
                 {"fast_attention", 1.0, beside_flash<16'384, false>},
                 {"fast_attention", 1.0, beside_flash<1024, true>},
                 {"fast_attention", 1.0, beside_flash<4096, true>},
                 {"fast_attention", 1.0, beside_flash<16'384, true>}};

}  // namespace
}  // namespace ch10
