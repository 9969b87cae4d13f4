#include "common/support/parallel.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <latch>
#include <stdexcept>
#include <vector>

TEST_CASE("every job is done once") {
  std::vector<int> times_done(1000);
  sys::in_parallel(times_done.size(), 4, [&](std::size_t job, std::size_t) { ++times_done[job]; });
  CHECK(std::ranges::count(times_done, 1) == 1000);
}

TEST_CASE("workers run at the same time, each under its own number") {
  std::latch all_here(3);
  std::vector<std::size_t> workers(3);
  sys::in_parallel(3, 8, [&](std::size_t job, std::size_t worker) {
    workers[job] = worker;
    all_here.arrive_and_wait();
  });
  std::ranges::sort(workers);
  CHECK(workers == std::vector<std::size_t>{0, 1, 2});
}

TEST_CASE("no job is started after one has thrown") {
  std::size_t last = 0;
  const auto work = [&](std::size_t job, std::size_t) {
    last = job;
    if (job == 2) throw std::range_error("");
  };
  CHECK_THROWS_AS(sys::in_parallel(10, 1, work), std::range_error);
  CHECK(last == 2);
}
