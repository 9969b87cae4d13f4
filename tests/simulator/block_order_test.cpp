#include "common/simulator/engine/block_order.hpp"

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>

TEST_CASE("Blocks that descend keep to that order, even once they wait for each other") {
  std::mt19937_64 random(Catch::getSeed());
  sim::BlockOrder order(4, random);
  order.descend();
  CHECK(order.take() == 3);
  CHECK(order.take() == 2);
  order.ascend();
  CHECK(order.take() == 1);
  CHECK(order.take() == 0);
  CHECK(order.left() == 0);
}
