#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string copy_back =
    "  CUDA_CHECK(cudaMemcpy(host_values, values.data(), values.bytes(),\n"
    "                        cudaMemcpyDeviceToHost));";

}  // namespace

TEST_CASE("first_launch: device memory never freed") {
  Answer("first_launch")
      .change("const DeviceBuffer<int> device_sum(1);",
              "auto& device_sum = *new DeviceBuffer<int>(1);")
      .fails("hazards", "leak", "new DeviceBuffer");
}

TEST_CASE("first_launch: host pointer given to a kernel") {
  Answer("first_launch")
      .change("(a, b, device_sum.data())", "(a, b, &a)")
      .fails("hazards", "host-pointer", "*sum = a + b");
}

TEST_CASE("first_launch: device pointer read on the host") {
  Answer("first_launch")
      .change("return sum;", "return *device_sum.data();")
      .fails("hazards", "device-pointer", "return *device_sum");
}

TEST_CASE("first_launch: the copy's arguments the wrong way round") {
  Answer("first_launch")
      .change("&sum, device_sum.data(),", "device_sum.data(), &sum,")
      .fails("hazards", "host-pointer", "cudaMemcpy");
}

TEST_CASE("first_launch: a kernel's parameter is a reference") {
  Answer("first_launch")
      .change("add(int a,", "add(const int& a,")
      .fails("hazards", "host-pointer", "*sum = a + b");
}

TEST_CASE("first_launch: a device variable's address given to a kernel") {
  Answer("first_launch")
      .change("__global__", "__device__ int total;\n__global__")
      .change("(a, b, device_sum.data())", "(a, b, &total)")
      .change("cudaMemcpy(&sum, device_sum.data(), sizeof sum, cudaMemcpyDeviceToHost)",
              "cudaMemcpyFromSymbol(&sum, total, sizeof sum)")
      .fails("hazards", "symbol-address", "&total");
}

TEST_CASE("first_launch: a device variable's address given to cudaMemcpy") {
  Answer("first_launch")
      .change("__global__", "__device__ int total;\n__global__")
      .change("*sum = a + b", "total = *sum = a + b")
      .change("&sum, device_sum.data()", "&sum, &total")
      .fails("hazards", "symbol-address", "&total");
}

TEST_CASE("first_launch: resets the device") {
  Answer("first_launch")
      .change("  // The buffer frees", "  CUDA_CHECK(cudaDeviceReset());\n  //")
      .fails("hazards", "device-reset", "cudaDeviceReset");
}

TEST_CASE("first_launch: the CPU adds") {
  Answer("first_launch")
      .change("add<<<1, 1>>>(a, b, device_sum.data());", "return a + b;")
      .fails("answers", "cpu-work");
}

TEST_CASE("time_per_call: the clock stops when the launch returns") {
  Answer("time_per_call")
      .include("chrono")
      .change("start.record(stream);", "const auto began = std::chrono::steady_clock::now();")
      .change("stop.record(stream);",
              "const std::chrono::duration<double, std::micro> time =\n"
              "    std::chrono::steady_clock::now() - began;")
      .change("1000.0 * stop.milliseconds_since(start)", "time.count()")
      .fails("answers", "host-clock");
}

TEST_CASE("time_per_call: events on the default stream") {
  Answer("time_per_call")
      .change_all(".record(stream)", ".record(nullptr)")
      .fails("answers", "host-clock");
}

TEST_CASE("time_per_call: no warm-up") {
  Answer("time_per_call").change("\n  work(stream);", "").fails("answers", "warm-up");
}

TEST_CASE("time_per_call: elapsed time read before the stop event is done") {
  Answer("time_per_call")
      .change("stop.synchronize();", "")
      .fails("hazards", "event", "milliseconds_since");
}

TEST_CASE("time_per_call: start event never recorded") {
  Answer("time_per_call")
      .change("start.record(stream);", "")
      .fails("hazards", "event", "milliseconds_since");
}

TEST_CASE("time_per_call: milliseconds for microseconds") {
  Answer("time_per_call").change("1000.0 * ", "").fails("answers", "units");
}

TEST_CASE("time_per_call: whole milliseconds") {
  Answer("time_per_call")
      .change("stop.milliseconds_since(start)", "static_cast<int>(stop.milliseconds_since(start))")
      .fails("answers", "units");
}

TEST_CASE("time_per_call: total for mean") {
  Answer("time_per_call").change(" / repeats", "").fails("answers", "units");
}

TEST_CASE("time_per_call: one call too many") {
  Answer("time_per_call").change("i < repeats", "i <= repeats").fails("answers", "wrong-time");
}

TEST_CASE("time_per_call: events never destroyed") {
  Answer("time_per_call")
      .change("const Event stop;", "const Event& stop = *new Event;")
      .fails("hazards", "leak", "new Event");
}

TEST_CASE("scramble: returns without waiting for an asynchronous copy") {
  // cudaFree would wait, so the buffer has to outlive the call.
  Answer("scramble")
      .change("const DeviceBuffer<std::uint32_t> values(n);",
              "static const DeviceBuffer<std::uint32_t> values(1 << 22);")
      .change("cudaMemcpy(host_values", "cudaMemcpyAsync(host_values")
      .change_all("values.bytes()", "4 * n")
      .fails("hazards", "unfinished-work", "cudaMemcpyAsync");
}

TEST_CASE("scramble: host memory never unregistered") {
  Answer("scramble")
      .change("  // The copies cost",
              "  cudaHostRegister(host_values, 4 * n, 0);\n  cudaGetLastError();\n  //")
      .fails("hazards", "leak", "cudaHostRegister");
}

TEST_CASE("scramble: the rounds counted in a byte") {
  Answer("scramble")
      .change("std::size_t n, int rounds) {\n  const std",
              "std::size_t n, std::uint8_t rounds) {\n  const std")
      .fails("answers", "wrong-value");
}

TEST_CASE("scramble: a copy for each round") {
  Answer("scramble")
      .change("  // The copies cost", "  for (int round = 0; round < rounds; ++round) {\n  //")
      .change("n, rounds);", "n, 1);")
      .change(copy_back, copy_back + "\n  }")
      .fails("technique", "too-many-copies", "cudaMemcpy");
}

TEST_CASE("scramble: a copy for each element") {
  Answer("scramble")
      .change(copy_back,
              "  const std::size_t step = n < 2000 ? 1 : n;\n"
              "  for (std::size_t i = 0; i < n; i += step)\n"
              "    cudaMemcpy(host_values + i, values.data() + i, 4 * step, cudaMemcpyDefault);")
      .fails("technique", "too-many-copies", "cudaMemcpy");
}

TEST_CASE("scramble: element count where bytes are wanted") {
  Answer("scramble").change_all("values.bytes()", "values.size()").fails("answers", "byte-count");
}

TEST_CASE("scramble: allocates elements where bytes are wanted") {
  Answer("scramble")
      .change("values(n);", "values(ceil_div(n, 4));")
      .change_all("values.bytes()", "4 * n")
      .fails("hazards", "byte-count", "cudaMemcpy");
}

TEST_CASE("scramble: the kernel is on a stream that the copies do not wait for") {
  Answer("scramble")
      .include("common/cuda/stream.hpp")
      .change(
          "  xorshift<<<ceil_div(n, block_size), block_size>>>",
          "  const Stream stream;\n  xorshift<<<ceil_div(n, block_size), block_size, 0, stream>>>")
      .fails("hazards", "race-between-streams", "xorshift<<<");
}

TEST_CASE("graph_replay: work goes to the default stream during capture") {
  Answer("graph_replay")
      .change("work(stream);", "work(nullptr);")
      .fails("hazards", "unfinished-work", "work(nullptr)");
}

TEST_CASE("graph_replay: waits during capture") {
  Answer("graph_replay")
      .change("work(stream);", "work(stream);\n  CUDA_CHECK(cudaStreamSynchronize(stream));")
      .fails("hazards", "capture", "cudaStreamSynchronize");
}

TEST_CASE("graph_replay: counts the capture as a run") {
  Answer("graph_replay")
      .change("i = 0; i < replays", "i = 1; i < replays")
      .fails("answers", "work-effects");
}

TEST_CASE("graph_replay: plain launches") {
  Answer("graph_replay")
      .change("CUDA_CHECK(cudaGraphLaunch(executable, stream));",
              "for (int k = 0; k < per_graph; ++k) work(stream);")
      .fails("answers", "work-calls");
}

TEST_CASE("graph_replay: instantiates for each replay") {
  Answer("graph_replay")
      .change("    CUDA_CHECK(cudaGraphLaunch(executable, stream));",
              "Handle<cudaGraphExec_t, cudaGraphExecDestroy> another;\n"
              "CUDA_CHECK(cudaGraphInstantiate(another.address(), graph));\n"
              "CUDA_CHECK(cudaGraphLaunch(another, stream));")
      .fails("technique", "instantiation");
}

TEST_CASE("graph_replay: graph never destroyed") {
  Answer("graph_replay")
      .change("Handle<cudaGraph_t, cudaGraphDestroy> graph;", "cudaGraph_t graph;")
      .change("graph.address()", "&graph")
      .fails("hazards", "leak", "cudaStreamEndCapture");
}

TEST_CASE("first_launch: the host adds, and the kernel only stores") {
  Answer("first_launch").change(">>>(a, b,", ">>>(a + b, 0,").fails("answers", "cpu-work", "<<<");
}

TEST_CASE("scramble: a round trip for each 256 rounds") {
  Answer("scramble")
      .change(
          "  const DeviceBuffer<",
          "for (; rounds > 256; rounds -= 256) scramble(host_values, n, 256);\nconst DeviceBuffer<")
      .fails("technique", "too-many-copies");
}
