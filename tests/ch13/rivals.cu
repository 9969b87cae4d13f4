#include "common/grading/problems/matmul_rival.hpp"
#include "tests/ch13/rivals.hpp"

void ch13::library_matmul(const __half* a, const __half* b, __half* c, int m, int n, int k,
                          cudaStream_t stream) {
  grading::matmul::cublas_matmul(a, b, c, m, n, k, stream);
}
