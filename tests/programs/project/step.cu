__device__ int step = 3;

namespace {
__device__ __noinline__ int adjusted(int value) { return value * step; }
}  // namespace

__device__ int in_steps(int value) { return adjusted(value); }
