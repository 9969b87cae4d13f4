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
