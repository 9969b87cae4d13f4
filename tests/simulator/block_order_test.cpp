#include "common/simulator/engine/block_order.hpp"

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <set>

TEST_CASE("Blocks that descend keep to that order, even once they wait for each other") {
  std::mt19937_64 random(Catch::getSeed());
  sim::BlockOrder order(4, {.order = sim::Schedule::Order::descending}, random);
  CHECK(order.take() == 3);
  CHECK(order.take() == 2);
  order.ascend();
  CHECK(order.take() == 1);
  CHECK(order.take() == 0);
  CHECK(order.left() == 0);
}

TEST_CASE("With the ends first, every block still comes once") {
  std::mt19937_64 random(Catch::getSeed());
  sim::BlockOrder order(10, {.order = sim::Schedule::Order::ends_first}, random);
  CHECK(order.take() == 0);
  CHECK(order.take() == 9);
  std::set<std::uint64_t> rest;
  while (order.left() > 0) rest.insert(order.take());
  CHECK(rest == std::set<std::uint64_t>{1, 2, 3, 4, 5, 6, 7, 8});
}

TEST_CASE("A schedule can name a range of blocks") {
  std::mt19937_64 random(Catch::getSeed());
  sim::BlockOrder order(
      10, {.order = sim::Schedule::Order::ascending, .first_block = 6, .most_blocks = 2}, random);
  CHECK(order.take() == 6);
  CHECK(order.take() == 7);
  CHECK(order.left() == 0);
}
