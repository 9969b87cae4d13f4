// The function that `workbook doctor` grades.
#pragma once

#include <cuda_runtime.h>

namespace workbook {
void checkup(int* out, unsigned n, cudaStream_t stream);
}
