#include "common/simulator/include/config.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <memory>

namespace {

sim::Config read_from(std::string entry) {
  const std::string name = entry.substr(0, entry.find('='));
  setenv(name.c_str(), entry.erase(0, name.size() + 1).c_str(), 1);
  const std::shared_ptr<void> restore(nullptr, [&](void*) { unsetenv(name.c_str()); });
  return sim::Config::from_environment();
}

}  // namespace

TEST_CASE("a Config reaches a program through its environment") {
  const sim::Config sent{.seed = UINT64_MAX,
                         .large_card = true,
                         .checks = {},
                         .debug_ptx = {"a=b.ptx", "caf\xe9 1.ptx"},
                         .profile = {"out", "RTX 4090", 7}};
  const sim::Config received = read_from(sent.environment_entry());
  CHECK(received.seed == sent.seed);
  CHECK(received.large_card);
  CHECK(received.checks.empty());
  CHECK(received.debug_ptx == sent.debug_ptx);
  CHECK(received.profile.card == sent.profile.card);
  CHECK(read_from(sim::Config().environment_entry()).checks == sim::Config().checks);
  CHECK_THROWS(read_from(sent.environment_entry() + "sead=1"));
}
