// `exec`, on a project that has its own build.
#include <boost/property_tree/xml_parser.hpp>
#include <nlohmann/json.hpp>

#include "tests/programs/learner.hpp"

namespace {

class Maintainer : public Learner {
 public:
  Maintainer() { std::filesystem::copy(catalog.root / "tests/programs/project", project); }

  sys::Outcome exec(const std::string& rest, const std::string& variables = "") const {
    return shell("workbook=$PWD/build/workbook; cd ../project && " + variables +
                 " \"$workbook\" exec " + rest);
  }

  const sys::Path project = scratch / "project";
};

}  // namespace

TEST_CASE_METHOD(Maintainer, "exec builds a CMake project and gathers its tests' reports") {
  const sys::Outcome tested = exec(
      "--json runs.json --junit runs.xml -- "
      "sh -c 'cmake -B b && cmake --build b && ctest --test-dir b --verbose'",
      "GITHUB_ACTIONS=true GITHUB_WORKSPACE=..");
  INFO(tested.output);
  CHECK(tested.code == 1);
  CHECK_THAT(tested.output, ContainsSubstring("last: 24") && !ContainsSubstring("nvlink warning"));
  CHECK_THAT(tested.output, ContainsSubstring("2 runs on the simulator: 1 clean, 1 with hazards"));
  CHECK_THAT(tested.output,
             ContainsSubstring(",file=project/counter.cu,line=10::thread 8 of block 0 writes"));

  const auto runs = nlohmann::json::parse(sys::read_file(project / "runs.json")).at("runs");
  REQUIRE(runs.size() == 2);
  CHECK(runs[0].at("status") == "clean");
  CHECK(runs[1].at("findings").at(0).at("topic") == "out-of-bounds");
  boost::property_tree::ptree junit;
  boost::property_tree::read_xml(project / "runs.xml", junit);
  CHECK(junit.get<int>("testsuites.testsuite.<xmlattr>.failures") == 1);
}

TEST_CASE_METHOD(Maintainer, "exec's status tells clean, hazard and not checked apart") {
  REQUIRE(exec("-- make count").code == 0);
  CHECK(exec("-- ./count 8").code == 0);
  CHECK(exec("-- ./count 9").code == 1);
  CHECK(exec("-- sh -c './count 8; exit 7'").code == 7);
  CHECK_THAT(exec("-- true").output, ContainsSubstring("nothing was checked"));

  sys::write_file(project / "two_cards.cu", "int main() { cudaSetDevice(1); }\n");
  const sys::Outcome lacking = exec("-- nvcc two_cards.cu -run");
  CHECK_THAT(lacking.output, ContainsSubstring("a second GPU"));
  CHECK(lacking.code == 2);

  CHECK(exec("--json counter.cu -- true").code == 2);
  CHECK_THAT(sys::read_file(project / "counter.cu"), ContainsSubstring("count_kernel"));
}

TEST_CASE_METHOD(Maintainer, "a hazard in a library does not end the Python that loaded it") {
  sys::write_file(project / "call.py", R"(import ctypes
library = ctypes.CDLL("./libcounter.so")
values = (ctypes.c_int * 8)()
for threads in (9, 8):
    print(threads, library.count(values, threads), values[7], flush=True)
)");
  const sys::Outcome called = exec("-- sh -c 'make libcounter.so && python3 call.py'");
  CHECK_THAT(called.output, ContainsSubstring("8 0 24") && ContainsSubstring("writes out[8]"));
  CHECK(called.code == 1);
}

TEST_CASE_METHOD(Maintainer, "exec works where nvcc is a script that starts the real one") {
  const sys::Path script = scratch / "bin/nvcc";
  sys::write_file(script, "#!/bin/sh\nexec '" + catalog.tools.nvcc.string() + "' \"$@\"\n");
  permissions(script, std::filesystem::perms::owner_all);
  auto copy = nlohmann::json::parse(sys::read_file(root / "build/catalog.json"));
  copy["nvcc"] = script;
  sys::write_file(root / "build/catalog.json", copy.dump());
  CHECK_THAT(exec("-- sh -c 'make count && ./count 9'").output, ContainsSubstring("writes out[8]"));
}

TEST_CASE_METHOD(Maintainer, "exec keeps the real toolkit's libraries out, and names its nvcc") {
  sys::write_file(project / "overrun.cu", R"(__global__ void fill(int* out) { out[1] = 1; }
      int main() { int* out; cudaMalloc(&out, 4); fill<<<1, 1>>>(out); cudaDeviceSynchronize(); })");
  const std::string real = catalog.tools.cuda_libraries;
  CHECK_THAT(
      exec("-- sh -c 'nvcc -c overrun.cu -Xcompiler=-fsanitize=address,-flto && c++ overrun.o -L" +
           real + " -lcudart_static && ./a.out'")
          .output,
      ContainsSubstring("writes out[1]"));
  const sys::Outcome by_path = exec("-- " + catalog.tools.nvcc.string() + " overrun.cu -run");
  CHECK_THAT(by_path.output, ContainsSubstring("call nvcc by that name"));
  CHECK(by_path.code == 2);
}

TEST_CASE_METHOD(Maintainer, "exec takes the card from a file of options, or the nearest card") {
  sys::write_file(project / "my card.cu", R"(#include <cstdio>
      #ifndef __CUDA_ARCH__
      #undef CARD
      #define CARD 0
      #endif
      __global__ void show() { printf("card %d\n", CARD); }
      int main() { show<<<1, 1>>>(); cudaDeviceSynchronize(); })");
  sys::write_file(project / "flags.rsp",
                  "-arch sm_86\r\n-DCARD=\"1 + __CUDA_ARCH__\" \"my card.cu\"\r\n");
  CHECK_THAT(exec("-- nvcc -optf flags.rsp -run").output, ContainsSubstring("card 861"));
  const std::string build = "-- nvcc -DCARD=__CUDA_ARCH__ 'my card.cu' -run -arch=";
  CHECK_THAT(
      exec(build + "sm_120").output,
      ContainsSubstring("no sm_120, so this is built for sm_90") && ContainsSubstring("card 900"));
  if (std::ranges::count(catalog.tools.architectures, "100") > 0)
    CHECK_THAT(exec(build + "sm_100a").output, ContainsSubstring("not support code for sm_100"));
}

TEST_CASE_METHOD(Maintainer, "the copy of a process that a death test aborts is no crash") {
  sys::write_file(project / "death.cu", R"(#include <sys/wait.h>
      #include <unistd.h>
      __global__ void nothing() {}
      int main() {
        nothing<<<1, 1>>>();
        cudaDeviceSynchronize();
        if (fork() == 0) abort();
        int status = 0;
        wait(&status);
        return WTERMSIG(status) != SIGABRT;
      })");
  const sys::Outcome outcome = exec("-- nvcc death.cu -run");
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.output, ContainsSubstring("1 clean") && !ContainsSubstring("CRASHED"));
}
