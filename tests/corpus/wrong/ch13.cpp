#include "tests/corpus/corpus.hpp"

using corpus::Answer;

TEST_CASE("tma_transpose: no proxy fence") {
  Answer("tma_transpose")
      .change("  fence_async_proxy();\n", "")
      .fails("hazards", "missing-proxy-fence", "store_box");
}

TEST_CASE("tma_transpose: a count of elements") {
  Answer("tma_transpose")
      .change("sizeof loaded", "boxes * side * side")
      .fails("hazards", "barrier-bytes", "load_box");
}

TEST_CASE("tma_transpose: a box read with no swizzle") {
  Answer("tma_transpose")
      .change("loaded[b].at(row, column)", "&loaded[b].swizzled[row][column]")
      .fails("answers", "wrong-swizzle");
}

TEST_CASE("tma_transpose: a box stored where it came from") {
  Answer("tma_transpose")
      .change("{left(b), top(b)}", "{top(b), left(b)}")
      .fails("answers", "wrong-corner");
}

TEST_CASE("cluster_softmax: no barrier at the start") {
  Answer("cluster_softmax")
      .change("  arrive_at_cluster();", "")
      .change("  wait_at_cluster();", "")
      .fails("hazards", "cluster-lifetime", "in_block");
}

TEST_CASE("hopper_matmul: a stage released before the wait") {
  Answer("hopper_matmul")
      .change("    wgmma_wait<0>(sums);\n    shared.ring.release(step);",
              "shared.ring.release(step);\nwgmma_wait<0>(sums);")
      .fails("hazards", "product-in-flight", "wgmma(sums");
}

TEST_CASE("hopper_matmul: a consumer starts the copies") {
  Answer("hopper_matmul")
      .change("if (threadIdx.x != consumers) return;", "return;")
      .change("const Stage& stage = shared.ring.acquire(step);", R"(
          if (threadIdx.x == 0) shared.ring.fill(step, [&](Stage& own, Barrier& full) {
            load_box(own.a, a, {top, step * depth}, full);
            load_box(own.b, b, {left, step * depth}, full);
          });
          const Stage& stage = shared.ring.acquire(step);)")
      .fails("technique", "no-producer");
}

TEST_CASE("hopper_attention: no fence after loading the queries") {
  Answer("hopper_attention")
      .change("    fence_async_proxy();", "")
      .fails("hazards", "missing-proxy-fence");
}

TEST_CASE("tma_transpose: it may start the driver and describe its errors") {
  Answer("tma_transpose")
      .include("stdexcept")
      .change("  const dim3 grid(", R"(
          const char* text = nullptr;
          if (cuGetErrorString(cuInit(0), &text) != CUDA_SUCCESS || text != std::string("no error"))
            throw std::runtime_error(text);
          const dim3 grid()")
      .passes();
}

TEST_CASE("tma_transpose: a map that is remembered by its pointer") {
  Answer("tma_transpose")
      .change("  const dim3 grid(", R"(
          static const float* latest;
          static CUtensorMap map;
          if (latest != in) map = tensor_map<side>(latest = in, rows, columns);
          const dim3 grid()")
      .change("tensor_map<side>(in, rows, columns)", "map")
      .fails("answers", "wrong-corner")
      .says("at the addresses of an earlier call");
}

TEST_CASE("hopper_matmul: with no terms, the bytes to clear are counted in an int") {
  Answer("hopper_matmul")
      .change("sizeof(__half) * m * n", "m * n * 2")
      .fails("hazards", "past-32-bits", "cudaMemsetAsync");
}

TEST_CASE("tma_transpose: an early launch must wait for the kernel before the call") {
  Answer early("tma_transpose");
  early.change("transpose_tiles<<<grid, block_size, 0, stream>>>(", R"(
      cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
      early.val.programmaticStreamSerializationAllowed = 1;
      const cudaLaunchConfig_t config{grid, block_size, 0, stream, &early, 1};
      cudaLaunchKernelEx(&config, transpose_tiles,)");
  early.fails("hazards", "early-launch", "cudaLaunchKernelEx");
  // A kernel cannot start before the end of a memset.
  const std::string memset = "cudaMemsetAsync(out, 0, 4, stream);";
  early.change("const cudaLaunchConfig_t", memset + "const cudaLaunchConfig_t").passes();
  early.change(memset, "");
  early.change("  __shared__ Barrier", "cudaGridDependencySynchronize();\n__shared__ Barrier")
      .passes();
}

TEST_CASE("tma_transpose: plain loads and stores") {
  Answer("tma_transpose")
      .replace_with(R"(#include "chapters/ch13/contract.hpp"
          __global__ void move(const float* in, float* out, size_t rows, size_t columns) {
            const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
            if (i < rows * columns) out[i % columns * rows + i / columns] = in[i];
          }
          void workbook::tma_transpose(const float* in, float* out, int rows, int columns,
                                       cudaStream_t stream) {
            move<<<size_t(rows) * columns / 256 + 1, 256, 0, stream>>>(in, out, rows, columns);
          })")
      .fails("technique", "no-tensor-copy", "= in[i]");
}

TEST_CASE("cluster_softmax: one block keeps the row in local memory") {
  Answer("cluster_softmax")
      .replace_with(R"(#include "chapters/ch13/contract.hpp"
          #include "common/cuda/warp.hpp"
          __global__ void __launch_bounds__(512) alone(const float* in, float* out, int columns) {
            const size_t start = size_t{blockIdx.x} * columns;
            float held[256];
            float largest = -INFINITY;
            for (int c = threadIdx.x; c < columns; c += 512)
              largest = fmaxf(largest, held[c / 512] = in[start + c]);
            __shared__ float parts[16];
            largest = workbook::warp_max(largest);
            if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = largest;
            __syncthreads();
            for (const float part : parts) largest = fmaxf(largest, part);
            float sum = 0;
            for (int c = threadIdx.x; c < columns; c += 512) sum += expf(held[c / 512] - largest);
            sum = workbook::block_sum(sum);
            for (int c = threadIdx.x; c < columns; c += 512)
              out[start + c] = expf(held[c / 512] - largest) / sum;
          }
          void workbook::cluster_softmax(const float* in, float* out, int rows, int columns,
                                         cudaStream_t stream) {
            if (rows > 0 && columns > 0) alone<<<rows, 512, 0, stream>>>(in, out, columns);
          })")
      .fails("technique", "no-cluster");
}

TEST_CASE("hopper_matmul: chapter 10's answer") {
  Answer("hopper_matmul")
      .replace_with(sys::read_file(corpus::catalog().root / "solutions/plain/ch10/mma_matmul.cu"))
      .change("ch10/contract", "ch13/contract")
      .change("void mma_matmul(", "void hopper_matmul(")
      .fails("technique", "no-wgmma");
}

TEST_CASE("tma_transpose: two blocks store the same tile") {
  Answer("tma_transpose")
      .change("ceil_div(columns, tile));", "ceil_div(columns, tile), 2);")
      .fails("hazards", "race-between-blocks", "store_box(");
}
