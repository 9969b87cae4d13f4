// The answer that `workbook doctor` grades, as it is and with its guard taken out.
#include <cuda_runtime.h>

namespace workbook {

__global__ void number(int* out, unsigned n) {
  if (threadIdx.x < n) out[threadIdx.x] = static_cast<int>(threadIdx.x);
}

void checkup(int* out, unsigned n, cudaStream_t stream) { number<<<1, 32, 0, stream>>>(out, n); }

}  // namespace workbook
