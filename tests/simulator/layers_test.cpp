// Which folders may include which.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <map>

#include "common/support/files.hpp"

namespace {

const std::string simulator = "common/simulator/";

// Beside itself, include/ and common/support.
const std::map<std::string, std::vector<std::string>> layers_below{
    {"include", {}},
    {"formats", {}},
    {"ptx", {}},
    {"engine", {}},
    {"checks", {"engine"}},
    {"isa", {"engine", "ptx"}},
    {"interface", {}},
    {"driver", {"interface", "isa", "engine", "ptx"}},
    {"plugins", {"interface", "driver", "checks", "isa", "engine", "ptx"}},
    {"simulation", {"plugins", "checks", "driver", "engine"}},
    {"api", {"interface"}}};

std::string layer_of(const std::string& file) {
  return file.substr(simulator.size(), file.find('/', simulator.size()) - simulator.size());
}

bool may_include(const std::string& file, const std::string& header) {
  if (header.starts_with("common/support/")) return true;
  if (file.starts_with("common/support/")) return false;
  // The commands are on top, and the judge knows nothing of classes.
  if (file.starts_with("common/") && header.starts_with("common/cli/"))
    return file.starts_with("common/cli/");
  if (file.starts_with("common/") && header.starts_with("common/course/classroom/"))
    return file.starts_with("common/course/classroom/");
  if (!header.starts_with(simulator)) return !file.starts_with(simulator);
  // The Simulation would be a way round the driver's interface.
  if (header == simulator + "include/simulation.hpp")
    return !file.starts_with(simulator) || layer_of(file) == "simulation";
  if (layer_of(header) == "include") return true;
  return file.starts_with(simulator) &&
         (layer_of(file) == layer_of(header) ||
          std::ranges::count(layers_below.at(layer_of(file)), layer_of(header)) > 0);
}

}  // namespace

TEST_CASE("the rules of layering refuse what they should") {
  CHECK_FALSE(may_include("common/course/judge/grader.cpp", "common/cli/terminal.hpp"));
  CHECK_FALSE(may_include("common/support/files.cpp", "common/simulator/include/trace.hpp"));
  CHECK_FALSE(may_include("common/simulator/checks/bounds.cpp", "common/topics/topics.hpp"));
  CHECK_FALSE(may_include("common/simulator/engine/warp.cpp", "common/simulator/driver/queue.hpp"));
  CHECK_FALSE(may_include("common/simulator/include/pass.hpp", "common/simulator/ptx/syntax.hpp"));
  for (const char* file : {"api/streams.cpp", "api/libraries/blas.hpp", "interface/driver.hpp"}) {
    for (const char* header : {"driver/device.hpp", "engine/context.hpp", "include/simulation.hpp"})
      CHECK_FALSE(may_include(simulator + file, simulator + header));
  }
  CHECK_FALSE(may_include("common/course/judge/build.cpp", "common/simulator/ptx/syntax.hpp"));
}

TEST_CASE("every include keeps to the rules of layering") {
  const sys::Path root = SOURCE_FOLDER;
  const std::string directive = "#include \"";
  int includes = 0;
  for (const char* folder : {"common", "tests"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
      const std::string file = entry.path().lexically_relative(root);
      // The simulator's own tests reach into it.
      if (!entry.is_regular_file() || file.starts_with("tests/simulator/") ||
          file.starts_with("tests/instructions/"))
        continue;
      for (const std::string& line : sys::lines_of(sys::read_file(entry))) {
        if (!line.starts_with(directive)) continue;
        const std::string header =
            line.substr(directive.size(), line.find('"', directive.size()) - directive.size());
        ++includes;
        if (!may_include(file, header)) FAIL_CHECK(file << " includes " << header);
      }
    }
  }
  CHECK(includes > 100);
}
