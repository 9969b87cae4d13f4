#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string sum = "out[i] = a[i] + b[i];";
const std::string launch = "add<<<blocks, block_size, 0, stream>>>(a, b, out, n);";

}  // namespace

TEST_CASE("vector_add: nothing stored") {
  Answer("vector_add").change(sum, "").fails("answers", "nothing-written");
}

TEST_CASE("vector_add: a launch that fails unnoticed") {
  Answer("vector_add")
      .change("<<<blocks, block_size,", "<<<blocks, 2048,")
      .change("CUDA_CHECK(cudaGetLastError());", "")
      .fails("hazards", "bad-launch", "add<<<");
}

TEST_CASE("vector_add: grid size rounds down") {
  Answer("vector_add")
      .change("ceil_div(n, block_size)", "max(n / block_size, std::size_t{1})")
      .fails("answers", "tail-unwritten");
}

TEST_CASE("vector_add: no bounds guard") {
  Answer("vector_add").change("if (i < n) {", "{").fails("hazards", "out-of-bounds", sum);
}

TEST_CASE("vector_add: guard with <=") {
  Answer("vector_add").change("i < n", "i <= n").fails("hazards", "out-of-bounds", sum);
}

TEST_CASE("vector_add: only the store is guarded") {
  Answer("vector_add")
      .change("  if (i < n) {", "  const volatile float left = a[i];\n  if (i < n) {")
      .change("a[i] + b[i]", "left + b[i]")
      .fails("hazards", "out-of-bounds", "left = a[i]");
}

TEST_CASE("vector_add: block number and block size added") {
  Answer("vector_add")
      .change("} * blockDim.x", "} + blockDim.x")
      .fails("answers", "nothing-written");
}

TEST_CASE("vector_add: block number left out") {
  Answer("vector_add")
      .change("std::size_t{blockIdx.x} * blockDim.x + ", "")
      .fails("answers", "tail-unwritten");
}

TEST_CASE("vector_add: zero blocks for empty input") {
  Answer("vector_add").change("if (n == 0) return;", "").fails("hazards", "empty-launch", launch);
}

TEST_CASE("vector_add: grid size worked out in a float") {
  Answer("vector_add")
      .change("ceil_div(n, block_size)", "ceilf(static_cast<float>(n) / block_size)")
      .fails("answers", "tail-unwritten");
}

TEST_CASE("vector_add: each element is done by eight threads") {
  Answer("vector_add")
      .change("+ threadIdx.x;", "+ threadIdx.x;\n  for (int k = 0; k < 8; ++k, ++i)")
      .change("const std::size_t i", "std::size_t i")
      .fails("technique", "repeated-work");
}

TEST_CASE("vector_add: one thread does its whole block's work") {
  Answer("vector_add")
      .change("const std::size_t i", "std::size_t i")
      .change("if (i < n) {",
              "if (threadIdx.x > 0) return;\n"
              "  for (unsigned k = 0; k < blockDim.x && i < n; ++k, ++i) {")
      .fails("technique", "idle-threads", launch);
}

TEST_CASE("vector_add: ignores the block size") {
  Answer("vector_add")
      .change("  if (n == 0) return;", "  block_size = 256;\n  if (n == 0) return;")
      .fails("technique", "launch-shape", launch);
}

TEST_CASE("vector_add: launches on the default stream") {
  Answer("vector_add")
      .change(", 0, stream>>>", ">>>")
      .fails("hazards", "unfinished-work", "add<<<");
}

TEST_CASE("vector_add: on the default stream with a wait only afterwards") {
  Answer("vector_add")
      .change(", 0, stream>>>", ">>>")
      .change("cudaGetLastError()", "cudaDeviceSynchronize()")
      .fails("hazards", "race-between-streams", "add<<<");
}

TEST_CASE("vector_add: work on another stream escapes") {
  Answer("vector_add")
      .include("common/cuda/stream.hpp")
      .change(launch,
              "static const Stream own;\n  add<<<blocks, block_size, 0, own>>>(a, b, out, n);")
      .fails("hazards", "unfinished-work", "add<<<");
}

TEST_CASE("vector_add: adds to what the output holds") {
  Answer("vector_add")
      .change("out[i] = ", "out[i] += ")
      .fails("answers", "not-cleared", "out[i] +=");
}

TEST_CASE("vector_add: relies on an earlier answer in the output") {
  Answer("vector_add")
      .change("  if (n == 0) return;",
              "  static std::size_t last = 0;\n  if (n == last) return;\n  last = n;\n"
              "  if (n == 0) return;")
      .fails("answers", "nothing-written");
}

TEST_CASE("vector_add: changes its inputs") {
  Answer("vector_add")
      .change(sum, "out[i] = const_cast<float*>(a)[i] += b[i];")
      .fails("answers", "input-changed");
}

TEST_CASE("vector_add: frees its caller's input") {
  Answer("vector_add")
      .change("cudaGetLastError()", "cudaFree(const_cast<float*>(a))")
      .fails("hazards", "foreign-free", "cudaFree");
}

TEST_CASE("vector_add: NaN") {
  Answer("vector_add").change(sum, R"(out[i] = nanf("");)").fails("answers", "wrong-value");
}

TEST_CASE("vector_add: right only for constant inputs") {
  Answer("vector_add").change("b[i];", "b[0];").fails("answers", "wrong-value");
}

TEST_CASE("vector_add: right only for positive inputs") {
  Answer("vector_add").change("a[i] + b[i]", "fabsf(a[i] + b[i])").fails("answers", "wrong-value");
}

TEST_CASE("vector_add: half precision") {
  Answer("vector_add")
      .include("cuda_fp16.h")
      .change("a[i] + b[i]", "__half2float(__float2half(a[i] + b[i]))")
      .fails("answers", "precision");
}

TEST_CASE("vector_add: the CPU does the work") {
  Answer("vector_add")
      .change(launch,
              "float* host = new float[2 * n];\n"
              "cudaMemcpyAsync(host, a, 4 * n, cudaMemcpyDefault, stream);\n"
              "cudaMemcpyAsync(host + n, b, 4 * n, cudaMemcpyDefault, stream);\n"
              "cudaStreamSynchronize(stream);\n"
              "for (std::size_t i = 0; i < n; ++i) host[i] += host[n + i];\n"
              "cudaMemcpyAsync(out, host, 4 * n, cudaMemcpyDefault, stream);\n"
              "delete[] host;")
      .fails("answers", "cpu-work", "cudaMemcpyAsync");
}

TEST_CASE("vector_add: skips the work when it is timed again") {
  Answer("vector_add")
      .change("  if (n == 0) return;",
              "  static std::size_t last = 0;\n  if (n == 1 << 25 && n == last) return;\n"
              "  last = n;\n  if (n == 0) return;")
      .fails_on_gpu("answers", "nothing-written", /*timed=*/true);
}

TEST_CASE("grid_stride_add: 32-bit arithmetic") {
  Answer("grid_stride_add")
      .change("T* out, std::size_t n) {", "T* out, unsigned n) {")
      .fails("answers", "past-32-bits")
      .says("out[4294968295] is never written");
}

TEST_CASE("grid_stride_add: the first index widened after multiplying") {
  Answer("grid_stride_add")
      .change("std::size_t{blockIdx.x}", "blockIdx.x")
      .fails("answers", "past-32-bits")
      .says("out[4294968295] is never written");
}

TEST_CASE("grid_stride_add: the stride widened after multiplying") {
  Answer("grid_stride_add")
      .change("std::size_t{gridDim.x}", "gridDim.x")
      .fails("answers", "past-32-bits", "out[i]")
      .says("never finishes");
}

TEST_CASE("grid_stride_add: each thread takes a contiguous chunk") {
  Answer("grid_stride_add")
      .change("for (std::size_t i = first; i < n; i += stride) {",
              "const std::size_t chunk = (n + stride - 1) / stride;\n"
              "for (std::size_t i = first * chunk; i < min(n, (first + 1) * chunk); ++i) {")
      .fails("technique", "uncoalesced", sum);
}

TEST_CASE("grid_stride_add: strides by the block") {
  Answer("grid_stride_add")
      .change("std::size_t{gridDim.x} * blockDim.x", "blockDim.x")
      .fails("technique", "repeated-work");
}

TEST_CASE("grid_stride_add: no loop") {
  Answer("grid_stride_add").change(sum, sum + " break;").fails("answers", "tail-unwritten");
}

TEST_CASE("grid_stride_add: float in the double overload") {
  Answer("grid_stride_add")
      .change(sum, "const float sum = a[i] + b[i];\n    out[i] = sum;")
      .fails("answers", "precision");
}

TEST_CASE("fast_add: no tail") {
  Answer("fast_add", "tests/corpus/right/float4")
      .change("if (tail < n) out[tail] = a[tail] + b[tail];", "(void)tail;")
      .fails("answers", "nothing-written");
}

TEST_CASE("fast_add: misaligned float4") {
  Answer("fast_add", "tests/corpus/right/float4")
      .change("is_aligned(a) && is_aligned(b) && ", "")
      .fails("hazards", "misaligned", "a4[i]");
}

TEST_CASE("fast_add: four scalars in place of a vector") {
  Answer("fast_add")
      .change("struct alignas(width * sizeof(T)) Pack", "struct Pack")
      .fails("technique", "narrow-access");
}

TEST_CASE("fast_add: waits for the stream") {
  Answer("fast_add")
      .change("CUDA_CHECK(cudaGetLastError());", "CUDA_CHECK(cudaStreamSynchronize(stream));")
      .fails("hazards", "capture", "cudaStreamSynchronize");
}

TEST_CASE("fast_add: overrun by a struct of the student's own") {
  Answer("fast_add")
      .change("if (i < packs)", "if (i <= packs)")
      .fails("hazards", "out-of-bounds", "(a + head)[i]");
}

TEST_CASE("grid_stride_add: a copy writes the output first") {
  Answer("grid_stride_add")
      .change_all("  add<<<",
                  "cudaMemcpyAsync(out, a, n * sizeof *a, cudaMemcpyDefault, stream);\nadd<<<")
      .fails("technique", "repeated-work");
}

TEST_CASE("fast_add: wide accesses only from multiples of 128") {
  Answer("fast_add", "solutions")
      .change("misalignment(a, 16) == skew", "misalignment(a, 128) == skew")
      .fails("technique", "narrow-access");
}
