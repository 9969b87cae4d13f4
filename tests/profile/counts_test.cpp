// What the profiler counts, in launches whose blocks differ, wait, or find their data in L2.
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "tests/profile/profiler.hpp"

namespace {

using Catch::Matchers::WithinRel;

double seconds_of(const Json& launch) { return launch.at("estimated_seconds"); }
double dram_bytes_of(const Json& launch) { return launch.at("dram_bytes"); }
double metric_of(const Json& launch, const char* name) { return launch.at("metrics").at(name); }
std::string first_change_for(const Json& launch) { return launch.at("advice").at(0).at("change"); }

}  // namespace

TEST_CASE_METHOD(Profiler, "a triangular loop is counted in any shape of grid, and ends late") {
  const Json launches = launches_of(R"(
      __global__ void loop(float* out, int way) {
        const int turns[] = {32, int(blockIdx.x) + 1, int(blockIdx.y) + 1, int(blockIdx.x) % 63 + 1};
        const int end = way == 0 ? turns[0] : way == 1 ? turns[1] : way == 2 ? turns[2] : turns[3];
        float sum = threadIdx.x;
        for (int t = 0; t < end; ++t)
      #pragma unroll
          for (int i = 0; i < 256; ++i) sum = sum * 0.5f + t;
        out[threadIdx.x] = sum;
      }
      int main() {
        float* out;
        cudaMalloc(&out, 2048);
        loop<<<63 * 32, 512>>>(out, 0);
        loop<<<dim3(63, 32), 512>>>(out, 1);
        loop<<<dim3(32, 63), 512>>>(out, 2);
        loop<<<63 * 32, 512>>>(out, 3);
        cudaDeviceSynchronize();
      })",
                                    "--sample");
  for (const int i : {1, 2, 3}) {
    INFO(launches[i].at("sampling"));
    CHECK_THAT(metric_of(launches[i], "Executed Instructions"),
               WithinRel(metric_of(launches[0], "Executed Instructions"), 0.05));
    // In the second, the blocks that run together are of nearly one length.
    CHECK(seconds_of(launches[i]) > (i == 2 ? 1 : 1.04) * seconds_of(launches[0]));
    CHECK(seconds_of(launches[i]) < 1.4 * seconds_of(launches[0]));
  }
  CHECK(launches[3].at("uncertainty") > 0.01);
}

TEST_CASE_METHOD(Profiler, "one long block among thousands is found") {
  const Json launches = launches_of(R"(
      __global__ void sum(const int* lengths, const float* in, float* out) {
        float total = 0;
        for (int i = threadIdx.x; i < lengths[blockIdx.x]; i += 32) total += in[i];
        out[blockIdx.x * 32 + threadIdx.x] = total;
      }
      int main() {
        int* lengths;
        float *in, *out;
        cudaMallocManaged(&lengths, 80000), cudaMalloc(&in, 4 << 20), cudaMalloc(&out, 20000 * 128);
        for (const int longest : {32, 1 << 20}) {
          for (int i = 0; i < 20000; ++i) lengths[i] = i == 12345 ? longest : 32;
          sum<<<20000, 32>>>(lengths, in, out);
          cudaDeviceSynchronize();
        }
      })");
  CHECK(seconds_of(launches[1]) > 20 * seconds_of(launches[0]));
  CHECK(launches[1].at("limit_kind") == "uneven-blocks");
  CHECK(first_change_for(launches[1]) == "even-blocks");
  CHECK(launches[1].at("uncertainty") == 0);
}

TEST_CASE_METHOD(Profiler, "tickets move the same bytes as indices, and a relay is slow") {
  const Json launches = launches_of(R"(
      #include <cuda/atomic>
      enum Way { by_index, by_ticket, from_queue, relay, look_back, relay_from_queue };
      template <Way way>
      __global__ void copy(const uint4* in, uint4* out, unsigned* tickets, unsigned* flags) {
        __shared__ unsigned tile;
        do {
          __syncthreads();
          if (threadIdx.x == 0) tile = way == by_index ? blockIdx.x : atomicAdd(tickets, 1);
          __syncthreads();
          if (tile >= 8192) return;
          if (way >= relay && threadIdx.x == 0) {
            using Flag = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
            Flag(flags[tile]).store(1, cuda::memory_order_relaxed);
            while (tile > 0 && Flag(flags[tile - 1]).load(cuda::memory_order_relaxed) < (way == look_back ? 1 : 2)) {}
            Flag(flags[tile]).store(2, cuda::memory_order_relaxed);
          }
          for (int k = 0; k < 1024; k += 256) out[tile * 1024 + k + threadIdx.x] = in[tile * 1024 + k + threadIdx.x];
        } while (way == from_queue || way == relay_from_queue);
      }
      int main() {
        uint4 *in, *out;
        unsigned* words;
        cudaMalloc(&in, 1 << 27), cudaMalloc(&out, 1 << 27), cudaMalloc(&words, 40000);
        const auto launch = [&](auto kernel, int blocks) {
          cudaMemset(words, 0, 40000);
          kernel<<<blocks, 256>>>(in, out, words, words + 32);
        };
        launch(copy<by_index>, 8192), launch(copy<by_ticket>, 8192), launch(copy<from_queue>, 1056);
        launch(copy<relay>, 8192), launch(copy<look_back>, 8192), launch(copy<relay_from_queue>, 1056);
        cudaDeviceSynchronize();
      })",
                                    "--sample");
  REQUIRE(launches.size() == 6);
  for (const Json& launch : launches) CHECK_THAT(dram_bytes_of(launch), WithinRel(0x1p28, 0.02));
  for (const int i : {1, 2})
    CHECK_THAT(seconds_of(launches[i]), WithinRel(seconds_of(launches[0]), 0.1));
  CHECK(seconds_of(launches[4]) < 2 * seconds_of(launches[0]));
  for (const int i : {3, 5}) {
    CHECK(seconds_of(launches[i]) > 15 * seconds_of(launches[0]));
    CHECK(launches[i].at("limit_kind") == "waiting-blocks");
    CHECK(first_change_for(launches[i]) == "look-back");
  }
}

TEST_CASE_METHOD(Profiler, "data is in L2 only if earlier work has left it there") {
  const std::string source = R"(
      __global__ void twice(float4* x) { x[blockIdx.x * 256 + threadIdx.x].x *= 2; }
      int main() {
        float4 *small, *large;
        cudaMalloc(&small, 1 << 22), cudaMalloc(&large, 1 << 27);
        const auto launch = [&] { twice<<<1024, 256>>>(small); };
        launch(), launch();
        cudaMemset(large, 0, 1 << 27), launch();
        cudaMemset(large, 0, 1 << 27), cudaMemset(small, 0, 1 << 22), launch();
        cudaDeviceSynchronize();
      })";
  const auto misses_with = [&](const std::string& options) {
    std::string misses;
    for (const Json& launch : launches_of(source, options))
      misses += dram_bytes_of(launch) > 1e6 ? 'm' : '-';
    return misses;
  };
  CHECK(misses_with("") == "m-m-");
  CHECK(misses_with("--cold") == "mmmm");
  CHECK(misses_with("--warm") == "----");
}

TEST_CASE_METHOD(Profiler, "ldmatrix takes a pass for each matrix, and tensor work is shown") {
  const Json launches = launches_of(R"(
      #include <mma.h>
      using namespace nvcuda::wmma;
      __global__ void rows(unsigned* out) {
        __shared__ uint4 tile[16][9];
        unsigned r[4];
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                     : "r"(unsigned(__cvta_generic_to_shared(&tile[threadIdx.x % 16][threadIdx.x / 16]))));
        out[threadIdx.x] = r[0] + r[1] + r[2] + r[3];
      }
      __global__ void products(float* out) {
        fragment<matrix_a, 16, 16, 16, half, row_major> a;
        fragment<matrix_b, 16, 16, 16, half, col_major> b;
        fragment<accumulator, 16, 16, 16, float> c;
        fill_fragment(a, 1), fill_fragment(b, 1), fill_fragment(c, 0);
        for (int i = 0; i < 4096; ++i) mma_sync(c, a, b, c);
        out[threadIdx.x] = c.x[0];
      }
      int main() {
        float* out;
        cudaMalloc(&out, 1024);
        rows<<<1, 32>>>((unsigned*)out);
        products<<<10560, 256>>>(out);
        cudaDeviceSynchronize();
      })",
                                    "--sample");
  CHECK_THAT(profile("main.cu --sample").output, ContainsSubstring("0, in 4 wavefronts"));
  CHECK_THAT(metric_of(launches[1], "TFLOP/s") * 1e12 * seconds_of(launches[1]),
             WithinRel(10560.0 * 8 * 4096 * 8192, 0.01));
  CHECK_THAT(metric_of(launches[1], "Tensor Core Utilization"), WithinRel(60, 0.1));
}

TEST_CASE_METHOD(Profiler, "advice keeps to what would pay, in the order in which it would") {
  const Json launches = launches_of(R"(
      __global__ void stage(const short* in, int* out, int size) {
        __shared__ short tile[64][64];
        int sum = 0;
        for (int start = blockIdx.x * 4096; start < size; start += gridDim.x * 4096) {
      #pragma unroll 1
          for (int i = threadIdx.x; i < 4096; i += 128) tile[i / 64][i % 64] = in[start + i];
          __syncthreads();
          for (int k = 0; k < 32; k += 4) sum += ((int*)tile[threadIdx.x % 64])[k];
          __syncthreads();
        }
        out[blockIdx.x * 128 + threadIdx.x] = sum;
      }
      int main() {
        short* in;
        int* out;
        cudaMalloc(&in, 1 << 27), cudaMalloc(&out, 1 << 20);
        stage<<<1584, 128>>>(in, out, 1 << 26);
        cudaDeviceSynchronize();
      })",
                                    "--sample");
  const Json advice = launches[0].at("advice");
  INFO(advice.dump(1));
  CHECK_THAT(topics_of(launches[0]),
             ContainsSubstring("narrow-access") && ContainsSubstring("bank-conflict"));
  for (std::size_t i = 0; i < advice.size(); ++i) {
    CHECK(advice[i].at("change") != "less-shared-memory");
    CHECK(advice[i].at("next_limit_kind").is_string());
    CHECK(advice[i].at("speed_up") <= advice[i == 0 ? 0 : i - 1].at("speed_up"));
  }
}
