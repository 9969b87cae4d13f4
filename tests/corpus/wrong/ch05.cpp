#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string seeding = "curand_init(seed, w, 0,";

}  // namespace

TEST_CASE("host_uniform: the offset ignored") {
  Answer("host_uniform")
      .change("CURAND_CHECK(curandSetGeneratorOffset(generator, offset));", "")
      .fails("answers", "wrong-sequence");
}

TEST_CASE("host_uniform: the seed cut to 32 bits") {
  Answer("host_uniform")
      .change("make_generator(std::uint64_t seed", "make_generator(unsigned seed")
      .fails("answers", "wrong-sequence");
}

TEST_CASE("host_uniform: the stream ignored") {
  Answer("host_uniform")
      .change("CURAND_CHECK(curandSetStream(generator, stream));", "")
      .fails("hazards", "race-between-streams", "curandGenerateUniform");
}

TEST_CASE("host_uniform: generator never destroyed") {
  Answer("host_uniform")
      .change("using Generator = Handle<curandGenerator_t, curandDestroyGenerator>;",
              "void keep(curandGenerator_t) {}\nusing Generator = Handle<curandGenerator_t, keep>;")
      .fails("hazards", "leak", "curandCreateGenerator");
}

TEST_CASE("random_walk: every thread gets the same subsequence") {
  Answer("random_walk")
      .change(seeding, "curand_init(seed, 0, 0,")
      .fails("answers", "streams-identical");
}

TEST_CASE("random_walk: every block gets the same subsequences") {
  Answer("random_walk")
      .change(seeding, "curand_init(seed, threadIdx.x, 0,")
      .fails("answers", "streams-identical");
}

TEST_CASE("random_walk: seeded with seed + thread") {
  Answer("random_walk")
      .change(seeding, "curand_init(seed + w, 0, 0,")
      .fails("answers", "seed-plus-thread");
}

TEST_CASE("random_walk: state not saved") {
  Answer("random_walk").change("states[w] = state;", "").fails("answers", "state-not-saved");
}

TEST_CASE("random_walk: state initialised again on each call") {
  Answer("random_walk")
      .change("constexpr int block_size = 128;",
              "constexpr int block_size = 128;\n__device__ std::uint64_t saved_seed;")
      .change("  // One seed,", "  if (w == 0) saved_seed = seed;\n  //")
      .change("curandState state = states[w];",
              "curandState state;\n  curand_init(saved_seed, w, 0, &state);")
      .fails("answers", "state-not-saved");
}

TEST_CASE("random_walk: every walk starts from 0") {
  Answer("random_walk")
      .change("position = positions[w]", "position = 0")
      .fails("answers", "start-ignored");
}

TEST_CASE("random_walk: the position kept in a float") {
  Answer("random_walk")
      .change("int position =", "float position =")
      .fails("answers", "wrong-sequence");
}

TEST_CASE("random_walk: nobody moves") {
  Answer("random_walk").change("positions[w] = position;", "").fails("answers", "wrong-sequence");
}

TEST_CASE("random_walk: a grid that fills the card and no loop") {
  Answer("random_walk")
      .change("walk<<<blocks,", "walk<<<min(blocks, std::size_t{16} * multiprocessor_count()),")
      .fails("answers", "wrong-sequence");
}

TEST_CASE("random_walk: seeds only as many walkers as fill the card") {
  Answer("random_walk")
      .change("seed_states<<<blocks,",
              "seed_states<<<min(blocks, std::size_t{16} * multiprocessor_count()),")
      .fails("answers", "not-cleared", "state = states[w]");
}

TEST_CASE("random_walk: steps of 0 and 1") {
  Answer("random_walk").change("1 : -1", "1 : 0").fails("answers", "biased");
}

TEST_CASE("philox_uniform: result depends on the launch shape") {
  Answer("philox_uniform")
      .change("curand_init(seed, subsequence, i,", "curand_init(seed, subsequence + blockIdx.x, i,")
      .fails("answers", "wrong-sequence");
}

TEST_CASE("philox_uniform: every thread starts at draw 0") {
  Answer("philox_uniform")
      .change("curand_init(seed, subsequence, i,", "curand_init(seed, subsequence, 0,")
      .fails("answers", "streams-identical");
}

TEST_CASE("philox_uniform: a whole float4 at the end") {
  Answer("philox_uniform").change("n / 4 * 4", "n").fails("hazards", "out-of-bounds", "float4*");
}

TEST_CASE("monte_carlo_pi: a subsequence for each thread") {
  Answer("monte_carlo_pi")
      .change("curand_init(seed, 0, 4 * pair,", "curand_init(seed, pair, 0,")
      .fails("answers", "wrong-count");
}

TEST_CASE("monte_carlo_pi: an odd count rounded up") {
  Answer("monte_carlo_pi").change("2 * pair + 1 < samples && ", "").fails("answers", "wrong-count");
}

TEST_CASE("monte_carlo_pi: samples stored") {
  Answer("monte_carlo_pi")
      .change("  count_hits<<<",
              "  void* stored = nullptr;\n"
              "  CUDA_CHECK(cudaMallocAsync(&stored, 8 * min(samples, 1ul << 20) + 8, stream));\n"
              "  count_hits<<<")
      .change("cudaGetLastError()", "cudaFreeAsync(stored, stream)")
      .fails("technique", "samples-stored");
}

TEST_CASE("monte_carlo_pi: 32-bit hit counter") {
  Answer("monte_carlo_pi")
      .change("atomicAdd(hits, count)", "atomicAdd(reinterpret_cast<unsigned*>(hits), count)")
      .fails_on_gpu("answers", "past-32-bits")
      .says("but should");
}

TEST_CASE("monte_carlo_pi: 32-bit offset") {
  Answer("monte_carlo_pi")
      .change("4 * pair,", "static_cast<unsigned>(4 * pair),")
      .fails_on_gpu("answers", "past-32-bits")
      .says("but should");
}

TEST_CASE("monte_carlo_pi: the samples pass through a __device__ array") {
  Answer("monte_carlo_pi")
      .change("__global__ void count_hits",
              "__device__ float4 stored[1 << 19];\n__global__ void count_hits")
      .change(
          "const float4 draws = curand_uniform4(&state);",
          "stored[first] = curand_uniform4(&state);\nconst float4 draws = __ldcv(&stored[first]);")
      .fails("technique", "samples-stored");
}
