// `workbook profile`, and the estimate in a grade.
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "tests/programs/learner.hpp"

namespace {

using Json = nlohmann::json;

struct Profiler : Learner {
  Profiler() { create_directories(folder); }

  sys::Outcome profile(const std::string& arguments) const {
    return script("\"$workbook\" profile --json p.json " + arguments);
  }
  Json report() const { return Json::parse(sys::read_file(folder / "p.json")); }

  // The solution, with some of its text replaced.
  void answer(const std::string& name, const std::map<std::string, std::string>& changes) const {
    const tool::Exercise exercise = catalog.select_one(name);
    std::string text = sys::read_file(solution(exercise));
    for (const auto& [before, after] : changes) {
      REQUIRE_THAT(text, ContainsSubstring(before));
      boost::replace_first(text, before, after);
    }
    sys::write_file(file(exercise), text);
  }
};

std::string topics_of(const Json& launch) {
  std::string topics;
  for (const Json& advice : launch.at("advice")) {
    CHECK_THAT(advice.at("read").get<std::string>(), ContainsSubstring("chapter"));
    topics += advice.at("topic").get<std::string>() + ' ';
  }
  return topics;
}

}  // namespace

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
