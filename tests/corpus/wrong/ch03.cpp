#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string clear = "CUDA_CHECK(cudaMemsetAsync(result, 0, sizeof(float), stream));";
const std::string fold = "if (thread < half) partial_sums[thread] += partial_sums[thread + half];";

}  // namespace

TEST_CASE("atomic_dot: += without an atomic") {
  Answer("atomic_dot")
      .change("atomicAdd(result, a[i] * b[i]);", "*result += a[i] * b[i];")
      .fails("hazards", "race-in-global", "*result +=")
      .earns_nothing();
}

TEST_CASE("atomic_dot: one atomic to read and another to write") {
  Answer("atomic_dot")
      .change("atomicAdd(result, a[i] * b[i])",
              "atomicExch(result, atomicAdd(result, 0.0f) + a[i] * b[i])")
      .fails("answers", "part-counted");
}

TEST_CASE("atomic_dot: a compare-and-swap that never tries again") {
  Answer("atomic_dot")
      .change("atomicAdd(result, a[i] * b[i]);",
              "const float old = *result;\n"
              "atomicCAS((int*)result, __float_as_int(old), __float_as_int(old + a[i] * b[i]));")
      .fails("answers", "part-counted");
}

TEST_CASE("atomic_dot: an atomic for the block alone") {
  Answer("atomic_dot")
      .change("atomicAdd(", "atomicAdd_block(")
      .fails("hazards", "race-between-blocks", "atomicAdd_block");
}

TEST_CASE("atomic_dot: result never cleared") {
  Answer("atomic_dot").change(clear, "").fails("answers", "not-cleared", "atomicAdd");
}

TEST_CASE("atomic_dot: result cleared by a thread") {
  Answer("atomic_dot")
      .change(clear, "if (n == 0) " + clear)
      .change("  if (i >= n) return;",
              "  if (i == 0) *result = 0;\n  __syncthreads();\n  if (i >= n) return;")
      .fails("hazards", "race-between-blocks", "*result = 0");
}

TEST_CASE("atomic_dot: result cleared on the default stream") {
  Answer("atomic_dot")
      .change(clear, "CUDA_CHECK(cudaMemset(result, 0, sizeof(float)));")
      .fails("hazards", "unfinished-work", "cudaMemset")
      .earns_nothing();
}

TEST_CASE("atomic_dot: result cleared in one byte") {
  Answer("atomic_dot").change("0, sizeof(float)", "0, 1").fails("answers", "byte-count");
}

TEST_CASE("atomic_dot: empty input leaves garbage") {
  Answer("atomic_dot").change(clear, "if (n > 0) " + clear).fails("answers", "nothing-written");
}

TEST_CASE("atomic_dot: only zero") {
  Answer("atomic_dot").change("if (n == 0) return;", "return;").fails("answers", "wrong-sum");
}

TEST_CASE("atomic_dot: cuBLAS does the work") {
  Answer("atomic_dot")
      .include("cublas_v2.h")
      .change("  if (n == 0) return;", "  cublasSdot(nullptr, n, a, 1, b, 1, result);")
      .fails_at_once("answers", "vendor-library", "cublasSdot");
}

TEST_CASE("tree_dot: barrier missing") {
  Answer("tree_dot").change("__syncthreads();", "").fails("hazards", "race-in-warp", fold);
}

TEST_CASE("tree_dot: a warp's barrier for the block's") {
  Answer("tree_dot")
      .change("__syncthreads();", "__syncwarp();")
      .fails("hazards", "race-in-block", fold);
}

TEST_CASE("tree_dot: barrier inside a condition") {
  Answer("tree_dot")
      .change("__syncthreads();", "if (thread < 2 * half) __syncthreads();")
      .fails("hazards", "divergent-barrier", "__syncthreads");
}

TEST_CASE("tree_dot: last warp unrolled on volatile") {
  Answer("tree_dot")
      .change("half > 0;", "half > 32;")
      .change("  if (thread == 0) atomicAdd",
              "  __syncthreads();\n"
              "  volatile float* sums = partial_sums;\n"
              "  for (unsigned half = min(32, blockDim.x / 2); half > 0; half /= 2) {\n"
              "    if (thread < half) sums[thread] = sums[thread] + sums[thread + half];\n"
              "  }\n"
              "  if (thread == 0) atomicAdd")
      .fails("hazards", "race-in-warp", "sums[thread + half]");
}

TEST_CASE("tree_dot: idle threads leave their slots unset") {
  Answer("tree_dot")
      .change("partial_sums[thread] = sum;", "if (first < n) partial_sums[thread] = sum;")
      .fails("answers", "uninitialised-shared", fold);
}

TEST_CASE("tree_dot: uninitialised sum") {
  Answer("tree_dot")
      .change("float sum = 0;", "float sum;")
      .fails("answers", "unset-variable", "sum += a[i]");
}

TEST_CASE("tree_dot: shared memory asked for in elements") {
  Answer("tree_dot")
      .change("block_size * sizeof(float)", "block_size")
      .fails("hazards", "shared-out-of-bounds", "partial_sums[thread] = sum");
}

TEST_CASE("tree_dot: a shared array too small for the largest block") {
  Answer("tree_dot")
      .change("extern __shared__ float partial_sums[];", "__shared__ float partial_sums[256];")
      .fails("hazards", "shared-out-of-bounds", "partial_sums[thread] = sum");
}

TEST_CASE("tree_dot: a static array in place of a shared one") {
  Answer("tree_dot")
      .change("extern __shared__ float partial_sums[];", "static float partial_sums[1024];")
      .fails("hazards", "race-between-blocks", "partial_sums[thread]");
}

TEST_CASE("tree_dot: one block counted") {
  Answer("tree_dot")
      .change("if (thread == 0) atomicAdd", "if (first == 0) atomicAdd")
      .fails("answers", "part-counted");
}

TEST_CASE("tree_dot: every block stores its own sum") {
  Answer("tree_dot")
      .change("atomicAdd(result, partial_sums[0]);", "*result = partial_sums[0];")
      .fails("hazards", "race-between-blocks", "*result =");
}

TEST_CASE("tree_dot: blocks add their sums without an atomic") {
  Answer("tree_dot")
      .change("atomicAdd(result, partial_sums[0])", "*result += partial_sums[0]")
      .fails("hazards", "race-between-blocks", "*result +=")
      .earns_nothing();
}

TEST_CASE("tree_dot: bfloat16") {
  Answer("tree_dot")
      .include("cuda_bf16.h")
      .change("sum += a[i]", "sum += __bfloat162float(__float2bfloat16(a[i]))")
      .fails("answers", "precision");
}

TEST_CASE("tree_dot: an atomic for each thread") {
  Answer("tree_dot")
      .change("if (thread == 0) atomicAdd(result, partial_sums[0]);", "atomicAdd(result, sum);")
      .fails("technique", "too-many-atomics", "atomicAdd");
}

TEST_CASE("tree_dot: one thread adds up the block") {
  Answer("tree_dot")
      .change(fold,
              "for (unsigned t = 0; thread == 0 && t < half; ++t) {\n"
              "  partial_sums[t] += partial_sums[t + half];\n}")
      .fails("technique", "no-tree", "partial_sums[t + half]");
}

TEST_CASE("fast_dot: shuffle reads lanes that are not there") {
  Answer("fast_dot")
      .change("  sum = block_sum(sum);\n  if (threadIdx.x == 0)",
              "  if (first >= packs && tail >= n) return;\n"
              "  sum = warp_sum(sum);\n  if (threadIdx.x % 32 == 0)")
      .fails("answers", "absent-lane", "__shfl_down_sync");
}

TEST_CASE("fast_dot: shuffle inside a condition") {
  Answer("fast_dot")
      .change("    value += __shfl", "    if (threadIdx.x % 32 < distance) value += __shfl")
      .fails_at_once("hazards", "warp-mask", "__shfl_down_sync");
}

TEST_CASE("fast_dot: no barrier between the warps") {
  Answer("fast_dot").change("__syncthreads();", "").fails("hazards", "race-in-block", "warp_sums[");
}

TEST_CASE("fast_dot: float accumulator in the double overload") {
  Answer("fast_dot").change("T sum = 0;", "float sum = 0;").fails("answers", "precision");
}

TEST_CASE("fast_dot: a graph copies its zero from a local variable") {
  Answer("fast_dot")
      .change("CUDA_CHECK(cudaMemsetAsync(result, 0, sizeof(T), stream));",
              "T zero = 0;\ncudaMemcpyAsync(result, &zero, sizeof(T), cudaMemcpyDefault, stream);")
      .fails("hazards", "dangling-copy", "&zero");
}

TEST_CASE("fast_dot: no tail") {
  Answer("fast_dot")
      .change("if (tail < n)", "if (packs == 0 && tail < n)")
      .fails("answers", "part-counted");
}

TEST_CASE("fast_dot: everything summed into one float") {
  Answer("fast_dot")
      .change("sum += left.values[k] * right.values[k];",
              "atomicAdd(result, left.values[k] * right.values[k]);")
      .fails("answers", "wrong-sum");
}

TEST_CASE("repeatable_dot: float atomics") {
  Answer("repeatable_dot")
      .change("*total = value;", "atomicAdd(total, value);")
      .change("&partial_sums[blockIdx.x]", "partial_sums")
      .change("static_cast<float*>(scratch);", "result;\n  " + clear)
      .change("sum_partials<<<1, block_size, 0, stream>>>(partial_sums, blocks, result);", "")
      .fails("answers", "not-repeatable", "atomicAdd");
}

TEST_CASE("repeatable_dot: float atomics in shared memory") {
  Answer("repeatable_dot")
      .change("  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;",
              "  if (threadIdx.x < warps) warp_sums[threadIdx.x] = 0;\n  __syncthreads();\n"
              "  if (threadIdx.x % 32 == 0) atomicAdd(warp_sums, value);")
      .fails("answers", "not-repeatable");
}

TEST_CASE("repeatable_dot: expects the scratch memory to be zero") {
  Answer("repeatable_dot")
      .change("(partial_sums, blocks, result)", "(partial_sums, resident, result)")
      .fails("answers", "not-cleared", "partial_sums[i]");
}

TEST_CASE("repeatable_dot: allocates on a stream that it does not wait for") {
  Answer("repeatable_dot")
      .change("  const bool aligned",
              "  cudaMallocAsync(&partial_sums, 1 << 16, nullptr);\n  const bool aligned")
      .change("cudaGetLastError()", "cudaFreeAsync(partial_sums, stream)")
      .fails("hazards", "race-between-streams", "cudaMallocAsync")
      .says("without waiting for the stream");
}

TEST_CASE("repeatable_dot: more partial sums than the scratch memory holds") {
  Answer("repeatable_dot")
      .change("min(n / 4 / block_size + 1, resident)", "n / block_size + 1")
      .fails("hazards", "scratch-overrun", "*total = value");
}

TEST_CASE("repeatable_dot: partial sums that start at the end of the scratch memory") {
  Answer("repeatable_dot")
      .change("static_cast<float*>(scratch)", "static_cast<float*>(scratch) + scratch_bytes / 4")
      .fails("hazards", "scratch-overrun", "*total = value");
}

TEST_CASE("repeatable_dot: the last block trusts a fence for the block alone") {
  Answer("repeatable_dot", "tests/corpus/right/first")
      .change_all("__threadfence()", "__threadfence_block()")
      .fails("hazards", "unsafe-handover");
}

TEST_CASE("repeatable_dot: takes a multiple of 8 for one of 16") {
  Answer("repeatable_dot")
      .change("misalignment(b, 16)", "misalignment(b, 8)")
      .fails("hazards", "misaligned", "(b)[i]");
}

TEST_CASE("repeatable_dot: a last block with a thread for each block that the card holds") {
  Answer("repeatable_dot")
      .change("blocks_per_multiprocessor = 4", "blocks_per_multiprocessor = 8")
      .change("warp_sums[warps]", "warp_sums[32]")
      .change("threadIdx.x < warps ?", "threadIdx.x < blockDim.x / 32 ?")
      .change("constexpr int warps = block_size / 32;", "")
      .change("<<<1, block_size,", "<<<1, resident,")
      .fails("hazards", "bad-launch", "sum_partials<<<");
}

TEST_CASE("repeatable_dot: adds no more partial sums than one block has threads") {
  Answer("repeatable_dot")
      .change("min(n / 4 / block_size + 1, resident)", "resident")
      .change("sum += partial_sums[i];", "sum = partial_sums[i];")
      .fails("answers", "wrong-sum");
}

TEST_CASE("fast_dot: shared memory in place of shuffles") {
  Answer("fast_dot")
      .change("namespace workbook {", R"(
          template <typename T>
          __device__ T from_lane_above(T value, int distance) {
            __shared__ T values[1024];
            values[threadIdx.x] = value;
            __syncwarp();
            if (threadIdx.x % 32 + distance < 32) value = values[threadIdx.x + distance];
            __syncwarp();
            return value;
          }
          #define __shfl_down_sync(lanes, value, distance) from_lane_above(value, distance)
          namespace workbook {)")
      .fails("technique", "no-shuffle");
}
