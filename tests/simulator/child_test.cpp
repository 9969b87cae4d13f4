#include "common/simulator/include/child.hpp"

#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "common/simulator/include/diagnostic.hpp"

using sim::ChildStatus;

TEST_CASE("a child's outcome is what it returns or ends with") {
  const ChildStatus status = GENERATE(ChildStatus::clean, ChildStatus::found);
  CHECK(sim::run_in_child([&] { return status; }).status == status);
  CHECK(sim::run_in_child([&]() -> ChildStatus { sim::end_child(status); }).status == status);
}

TEST_CASE("a child that ends in any other way is inconclusive, with the reason") {
  const auto [ending, reason] = GENERATE(table<void (*)(), std::string>({
      {[] { raise(SIGKILL); }, "killed"},
      {[] { raise(SIGSEGV); }, "Segmentation fault"},
      {[] { _exit(0); }, "before it was done"},
      {[] { _exit(1); }, "before it was done"},
      {[] { throw std::bad_alloc(); }, "too little memory"},
      {[] { throw std::runtime_error("no room"); }, "no room"},
      {[] { throw sim::Unsupported{"mipmaps"}; }, "does not support mipmaps"},
      {[] { throw ChildStatus::clean; }, "unknown error"},
  }));
  // An earlier child's outcome must not be taken for this one's.
  REQUIRE(sim::run_in_child([] { return ChildStatus::clean; }).status == ChildStatus::clean);
  const sim::ChildOutcome outcome = sim::run_in_child([end = ending] {
    sim::detach_child();
    end();
    return ChildStatus::clean;
  });
  CHECK(outcome.status == ChildStatus::inconclusive);
  CHECK_THAT(outcome.reason, Catch::Matchers::ContainsSubstring(reason));
}

TEST_CASE("a child leaves nothing behind but its record") {
  int own = 0;
  auto& record = sim::fresh_record<int>();
  sim::run_in_child([&] {
    own = record = 7;
    return ChildStatus::clean;
  });
  CHECK(own == 0);
  CHECK(record == 7);
}
