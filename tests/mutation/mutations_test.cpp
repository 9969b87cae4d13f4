#include "tests/mutation/mutations.hpp"

#include <catch2/catch_test_macros.hpp>
#include <set>

TEST_CASE("each mutation changes one place in the code, and none in a comment") {
  std::set<std::string> changed;
  for (const auto& mutation : mutation::mutations_of({"// a < b", "f(a < b, c < d);  // e < f"})) {
    CHECK(mutation.line == 1);
    changed.insert(mutation.after);
  }
  CHECK(changed == std::set<std::string>{"f(a <= b, c < d);  ", "f(a < b, c <= d);  "});
}
