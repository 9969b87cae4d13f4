#include "common/simulator/include/wording.hpp"

#include <catch2/catch_test_macros.hpp>

namespace sim {

TEST_CASE("every problem has a sentence that names who took part") {
#define PROBLEM(name, severity, code, sentence) Problem::name,
  for (const Problem problem : {
#include "common/simulator/include/problems.hpp"
       }) {
    const std::string message = message_of(diagnose({problem, {{Deed::reads, "kernel add"}}}, {}));
    INFO(message);
    CHECK(message.find("kernel add") != std::string::npos);
  }
#undef PROBLEM
}

}  // namespace sim
