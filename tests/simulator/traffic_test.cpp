#include "common/simulator/include/traffic.hpp"

#include "tests/simulator/script.hpp"

using namespace script;

namespace {

struct Counter : Traffic {
  explicit Counter(Reporter& /*reporter*/) {}
};

struct Requests : Script<Counter> {
  // The cost of one request, and the least that it could have been.
  std::pair<int, int> cost(const Region& region, std::size_t offset, std::size_t stride,
                           std::uint32_t width = 4) {
    warp({}, all_lanes, load, region, offset, stride, width);
    const AccessSite site = check.sites().back();
    return {site.cost, site.ideal};
  }
};

}  // namespace

TEST_CASE_METHOD(Requests, "a request costs the sectors that it touches") {
  CHECK(cost(data, 0, 4) == std::pair(4, 4));
  CHECK(cost(data, 4, 4) == std::pair(5, 4));
  CHECK(cost(data, 0, 32) == std::pair(32, 4));
  CHECK(cost(data, 0, 0) == std::pair(1, 1));
  CHECK(cost(data, 0, 16, 16) == std::pair(16, 16));
}

TEST_CASE_METHOD(Requests, "shared memory costs a pass for each word of the busiest bank") {
  CHECK(cost(tile, 0, 128) == std::pair(32, 1));
  CHECK(cost(tile, 0, 132) == std::pair(1, 1));
  CHECK(cost(tile, 0, 8) == std::pair(2, 1));
  CHECK(cost(tile, 0, 0) == std::pair(1, 1));
}

TEST_CASE_METHOD(Requests,
                 "wide loads meet the banks in groups, which pairs of lanes make larger") {
  CHECK(cost(tile, 0, 16, 16) == std::pair(4, 4));
  CHECK(cost(tile, 0, 32, 16) == std::pair(8, 4));
  CHECK(cost(tile, 0, 0, 16) == std::pair(2, 2));
}

TEST_CASE_METHOD(Requests, "atomics are not requests") {
  touch({}, atomic(), data, 0);
  CHECK(check.sites().empty());
}
