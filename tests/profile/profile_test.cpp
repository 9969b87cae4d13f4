// `workbook profile`, and the estimate in a grade.
#include "common/course/judge/machine.hpp"
#include "tests/profile/profiler.hpp"

TEST_CASE_METHOD(Profiler, "each trouble is named at its line, with a section to read") {
  write("troubles.cu", sys::read_file(catalog.root / "tests/profile/troubles.cu"));
  const sys::Outcome outcome = profile("troubles.cu --sample");
  INFO(outcome.output);
  REQUIRE(outcome.succeeded());
  CHECK_THAT(outcome.output, ContainsSubstring("own results are wrong"));
  const Json launches = report().at("launches");
  REQUIRE(launches.size() == 9);
  CHECK(launches[0].at("limit_kind") == "dram");
  CHECK(launches[0].at("advice").empty());
  for (std::size_t i = 1; i < launches.size(); ++i) {
    // The line that is to blame names its topic in a comment.
    INFO(launches[i].at("kernel") << ": " << topics_of(launches[i]));
    const Json& advice = launches[i].at("advice").at(0);
    CHECK_THAT(advice.at("location").at("code").get<std::string>(),
               ContainsSubstring("// " + advice.at("topic").get<std::string>()));
  }
}

TEST_CASE_METHOD(Profiler, "a program keeps its results, and its text stays text in the page") {
  write("<b>.cu", R"(#include <cstdio>
      __managed__ int total;
      __global__ void count() { for (int i = 0; i < 300; ++i) atomicAdd(&total, 1); /*</table><script>*/ }
      int main() {
        for (int blocks : {400, 1}) count<<<blocks, 32>>>();
        cudaDeviceSynchronize();
        printf("total %d\n", total);
      })");
  const sys::Outcome outcome = profile("'<b>.cu' --html p.html --card t4");
  CHECK_THAT(outcome.output, ContainsSubstring("total 3849600") && ContainsSubstring("data sheet"));
  CHECK(report().at("format") == 1);
  CHECK(report().at("card") == "T4");
  REQUIRE(report().at("launches").size() == 2);
  CHECK(report()["launches"][0]["estimated_seconds"] >
        report()["launches"][1]["estimated_seconds"]);
  CHECK_THAT(sys::read_file(folder / "p.html"),
             ContainsSubstring("&#60;script&#62;") && !ContainsSubstring("<script") &&
                 !ContainsSubstring("<b>") && ContainsSubstring("The timeline of streams"));
  CHECK_THAT(profile("'<b>.cu' --card 8800").output, ContainsSubstring("H100, H200"));
}

TEST_CASE_METHOD(Profiler, "a slow pass keeps its points, and is told why it is slow") {
  answer("monte_carlo_pi", {{"<<<blocks, block_size,", "<<<1, 32,"}});
  CHECK_THAT(workbook({"grade", "monte_carlo_pi"}).output,
             ContainsSubstring("passed (8 of 10") &&
                 ContainsSubstring("Estimate, which earns no") &&
                 ContainsSubstring("Too few blocks"));
}

TEST_CASE_METHOD(Profiler, "an exercise is profiled at the size of its speed check") {
  answer("tree_dot",
         {{"max_blocks = 4096", "max_blocks = 1 << 30"},
          {"half = blockDim.x / 2; half > 0; half /= 2", "half = 1; half < blockDim.x; half *= 2"},
          {"thread < half", "thread % (2 * half) == 0"}});
  CHECK_THAT(profile("tree_dot").output,
             ContainsSubstring("n = 67108864") && ContainsSubstring("sample"));
  CHECK_THAT(topics_of(report()["launches"][0]),
             ContainsSubstring("slow-instructions") && ContainsSubstring("too-many-atomics"));
}

TEST_CASE_METHOD(Profiler, "a case has no total if one of its kernels has no estimate") {
  answer("vector_add",
         {{"if (i < n) {", "while (n > 1 << 24 && *(volatile float*)out != 5) {}\nif (i < n) {"}});
  CHECK_THAT(profile("vector_add").output, ContainsSubstring("fills: no estimate"));
}

TEST_CASE_METHOD(Profiler, "only a kernel that loads values again is told to reuse them") {
  write("main.cu", R"(
      __global__ void window(const float* in, float* out) {
        const int i = blockIdx.x * 256 + threadIdx.x;
        float sum = 0;
        for (int k = 0; k < 32; ++k) sum += in[i + 32 * k];
        out[i] = sum;
      }
      __global__ void shuffle(const float* in, float* out) {
        const int i = blockIdx.x * 256 + threadIdx.x;
        float sum = in[i];
        for (int k = 1; k < 32; ++k) sum += __shfl_xor_sync(~0u, sum, k);
        out[i] = sum;
      }
      __global__ void short_rows(const float* in, float* out) {
        const int i = blockIdx.x * 1024 + threadIdx.x / 8 * 32 + threadIdx.x % 8;
        for (int k = 0; k < 32; k += 8) out[i + k] = __ldg(in + i + k);
      }
      int main() {
        const int n = 1 << 25;
        float *in, *out;
        cudaMalloc(&in, 4 * n + 4096), cudaMalloc(&out, 4 * n);
        window<<<n / 256, 256>>>(in, out);
        shuffle<<<n / 256, 256>>>(in, out);
        short_rows<<<n / 1024, 256>>>(in, out);
        cudaDeviceSynchronize();
      })");
  REQUIRE(profile("main.cu --sample").succeeded());
  const Json launches = report().at("launches");
  CHECK(topics_of(launches.at(0)) == "no-reuse ");
  CHECK(launches.at(1).at("limit_kind") == "shared-memory");
  CHECK(launches.at(2).at("limit_kind") == "l2");
  for (const int i : {1, 2}) CHECK_THAT(topics_of(launches[i]), !ContainsSubstring("no-re"));
}

TEST_CASE_METHOD(Profiler, "a grade shows every speed case beside its bar") {
  const tool::Exercise exercise = catalog.select_one("fast_softmax");
  std::string text = sys::read_file(solution(exercise));
  const std::size_t start = text.find("void fast_softmax(");
  text.insert(text.find('{', start) + 1, "if (rows == 1 << 20) idle<<<rows, 256, 0, stream>>>();");
  text.insert(start, "__global__ void idle() {}\n");
  sys::write_file(file(exercise), text);

  REQUIRE(profile("fast_softmax").succeeded());
  const Json cases = report().at("cases");
  REQUIRE(cases.size() == 3);
  CHECK(cases[0].at("bars").at(0).at("outlook") == "likely-to-miss");
  CHECK(cases[2].at("bars").at(0).at("outlook") == "likely-to-meet");
  CHECK_THAT(workbook({"grade", "fast_softmax"}).output,
             ContainsSubstring("passed (8 of 10") && ContainsSubstring("columns = 50257") &&
                 ContainsSubstring("Likely to miss the bar: 0.4 times the speed of a copy") &&
                 ContainsSubstring("Likely to meet the bar: 0.25 times"));
}

TEST_CASE_METHOD(Profiler, "a kernel is estimated when two changes would remove the same work") {
  const tool::Exercise exercise = catalog.select_one("tiled_gram");
  sys::write_file(file(exercise), sys::read_file(solution(exercise)));
  REQUIRE(profile("tiled_gram").succeeded());
  const Json launches = report().at("launches");
  REQUIRE_FALSE(launches.empty());
  for (const Json& launch : launches) CHECK(launch.at("estimated_seconds") > 0);
}

TEST_CASE_METHOD(Profiler, "a profile is compared with an earlier one, in text and in the page") {
  const std::string source = R"(
      __global__ void NAME(const float* in, float* out) {
        const int i = blockIdx.x * 256 + threadIdx.x;
        out[i] = 2 * in[i * STRIDE];
      }
      int main() {
        float *in, *out;
        cudaMalloc(&in, 1 << 28), cudaMalloc(&out, 1 << 24);
        NAME<<<1 << 14, 256>>>(in, out);
        cudaDeviceSynchronize();
      })";
  const Json before = launches_of(source, "-D NAME=apart -D STRIDE=16").at(0);
  const sys::Outcome outcome =
      profile("main.cu -D NAME=close -D STRIDE=1 --against p.json --html p.html");
  CHECK(report()["launches"][0].at("earlier_seconds") == before.at("estimated_seconds"));
  CHECK_THAT(outcome.output, ContainsSubstring("In p.json, apart took") &&
                                 ContainsSubstring("times as fast now") &&
                                 ContainsSubstring("18 -> 4,"));
  CHECK_THAT(sys::read_file(folder / "p.html"),
             ContainsSubstring("times as fast now") && ContainsSubstring("<th>Before<th>Now") &&
                 ContainsSubstring("TFLOP/s") && ContainsSubstring("st.global.f32"));

  write("released.json", sys::read_file(catalog.root / "tests/commands/released_profile.json"));
  CHECK_THAT(profile("main.cu -D NAME=close -D STRIDE=1 --against released.json").output,
             ContainsSubstring("released.json"));
  CHECK_THAT(profile("main.cu --against released.json --card T4").output,
             ContainsSubstring("add --card 'H100'"));
  CHECK_THAT(profile("main.cu --against main.cu").output, ContainsSubstring("is not a profile"));
}

TEST_CASE_METHOD(Profiler, "the page has each line's machine code") {
  if (toolkit_program(catalog.tools, "nvdisasm").empty()) SKIP("nvdisasm is not installed");
  launches_of(R"(
      __device__ float root(float x) { return __frsqrt_rn(x); }
      __global__ void roots(float* x) {
        const float value = root(x[threadIdx.x]);
        x[threadIdx.x] = value;
      }
      int main() {
        float* x;
        cudaMalloc(&x, 128);
        roots<<<1, 32>>>(x);
        cudaDeviceSynchronize();
      })",
              "--html p.html");
  const std::string page = sys::read_file(folder / "p.html");
  const std::size_t last_line = page.find("x[threadIdx.x] = value");
  CHECK(page.find("MUFU.RSQ") < page.find("void roots"));
  CHECK(page.find("LDG") < last_line);
  CHECK(page.find("STG", last_line) == page.find("STG"));
  CHECK_THAT(page, ContainsSubstring("STG"));
}

TEST_CASE_METHOD(Profiler, "files that share device code are profiled together") {
  write("twice.cu", "__device__ float twice(float x) { return 2 * x; }\n");
  const Json launches = launches_of(R"(
      __device__ float twice(float x);
      __global__ void scale(float* x) { x[threadIdx.x] = twice(x[threadIdx.x]); }
      int main() {
        float* x;
        cudaMalloc(&x, 128);
        scale<<<1, 32>>>(x);
        cudaDeviceSynchronize();
      })",
                                    "twice.cu -rdc=true --html p.html");
  CHECK(launches.at(0).at("metrics").at("Registers Per Thread") > 0);
  CHECK_THAT(sys::read_file(folder / "p.html"), ContainsSubstring("return 2 * x"));
}

TEST_CASE_METHOD(Profiler, "with a GPU, every case of an exercise has its measured time") {
  if (!tool::examine_machine(catalog.tools).gpu_works) SKIP("this needs a GPU");
  answer("fast_softmax", {});
  REQUIRE(profile("fast_softmax").succeeded());
  const Json launches = report().at("launches");
  REQUIRE(launches.size() == 3);
  for (const Json& launch : launches) CHECK(launch.at("measured_seconds") > 0);
}
