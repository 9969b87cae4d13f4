// The toolkit's own bfloat16, compiled the way it offers for the host.
#pragma once

#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("__CUDACC__")
#undef __CUDA_ARCH__
#undef __CUDACC__
#include_next <cuda_bf16.h>
#pragma pop_macro("__CUDACC__")
#pragma pop_macro("__CUDA_ARCH__")
