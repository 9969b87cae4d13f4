#include "chapters/ch01/contract.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/grading.hpp"

using namespace grading;

namespace {

void check(int a, int b) {
  Trial trial("a = {} and b = {}", a, b);
  int sum = 0;
  trial.run_blocking([&] { sum = workbook::first_launch(a, b); });
  expect(sum == a + b, {topic::wrong_value, fmt::format("it returns {}, not {}", sum, a + b)});
  if (!backend::is_simulator) return;
  const Activity& activity = trial.activity();
  expect(activity.bytes_written > 0, {topic::cpu_work, "no kernel stores anything"});
  expect(activity.to_host.bytes + activity.bytes_read_by_host > 0,
         {topic::cpu_work, "nothing is copied back from the device"});
  // Only large numbers are unlikely to be among the arguments by chance.
  if (std::min({std::labs(a), std::labs(b), std::labs(sum)}) < 1 << 20) return;
  for (const Launch& launch : activity.launches) {
    const auto is_given = [&](int value) {
      return !std::ranges::search(launch.arguments, std::as_bytes(std::span(&value, 1))).empty();
    };
    expect(!is_given(sum) || is_given(a),
           {topic::cpu_work, "the kernel is given the sum, so the host has computed it",
            launch.where});
  }
}

}  // namespace

TEST_CASE("first_launch returns the sum that a kernel computed", "[answers]") {
  for (const auto& [a, b] :
       {std::pair{2, 3}, {0, 0}, {7, -7}, {0, -1}, {INT32_MAX, 0}, {INT32_MIN + 1, -1}})
    check(a, b);
  Random random(options().seed, "first_launch");
  for (int i = 0; i < 5; ++i) {
    const auto a = static_cast<int>(1e9 * random.signed_unit());
    check(a, static_cast<int>(1e9 * random.signed_unit()));
  }
}

TEST_CASE("first_launch runs a chosen case", "[.run]") {
  const auto chosen = choose({{"a", 2, 0, 1'000'000'000}, {"b", 3, 0, 1'000'000'000}});
  check(static_cast<int>(chosen[0]), static_cast<int>(chosen[1]));
}
