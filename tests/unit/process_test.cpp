#include "common/support/process.hpp"

#include <catch2/catch_test_macros.hpp>
#include <thread>

using namespace std::chrono_literals;
using sys::Ending;

namespace {

sys::Outcome shell(const std::string& script, const sys::Limits& limits = {},
                   const sys::Path& folder = ".") {
  return sys::run({"sh", "-c", script}, folder, limits);
}

}  // namespace

TEST_CASE("a program's status and both its outputs come back") {
  const sys::Outcome outcome = shell("echo out; echo error >&2; exit 3");
  CHECK(outcome.code == 3);
  CHECK(outcome.output == "out\nerror\n");
  CHECK(shell("kill -TERM $$").ending == Ending::signalled);
  CHECK_THROWS(sys::run({"/no/such/program"}));
}

TEST_CASE("a program is stopped at each limit") {
  CHECK(shell("sleep 60", {.time = 1s}).ending == Ending::out_of_time);
  CHECK(shell("yes").ending == Ending::too_much_output);
  CHECK(shell("tail /dev/zero", {.memory_bytes = 50 << 20}).ending == Ending::out_of_memory);
}

TEST_CASE("nothing that a program starts outlives it") {
  const sys::ScratchFolder folder;
  CHECK(shell("(sleep 0.3; touch late) &", {}, folder.path()).succeeded());
  std::this_thread::sleep_for(600ms);
  CHECK_FALSE(exists(folder / "late"));
}
