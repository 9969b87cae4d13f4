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
