#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>

#include "chapters/ch01/contract.hpp"
#include "common/cuda/handle.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/grading.hpp"

using namespace grading;

namespace {

using Values = std::vector<std::uint32_t>;

// Takes a cache-sized piece through all the rounds, so that the inner loop is vectorised.
Values scrambled(Values values, int rounds) {
  constexpr std::size_t piece = 1024;
  for (std::size_t start = 0; start < values.size(); start += piece) {
    for (int round = 0; round < rounds; ++round) {
      for (std::uint32_t& x :
           std::span(values).subspan(start, std::min(piece, values.size() - start))) {
        x ^= x << 13;
        x ^= x >> 17;
        x ^= x << 5;
      }
    }
  }
  return values;
}

void run_and_compare(Trial& trial, std::span<std::uint32_t> memory, int rounds) {
  std::ranges::generate(memory, [&] { return static_cast<std::uint32_t>(trial.random().next()); });
  const Values before(memory.begin(), memory.end());
  Values after;
  trial.run_blocking([&] { workbook::scramble(memory.data(), memory.size(), rounds); },
                     [&] { after.assign(memory.begin(), memory.end()); });
  expect(before.empty() || after != before,
         {topic::nothing_written, "host_values is unchanged when the call returns"});
  expect_none(compare("host_values", after, scrambled(before, rounds)));
  if (backend::is_simulator) {
    expect(trial.activity().bytes_written >= memory.size_bytes(),
           {topic::cpu_work, "no kernel writes the values"});
  }
}

Activity check(std::size_t n, int rounds) {
  Trial trial("n = {} and rounds = {}", n, rounds);
  Values memory(n);
  run_and_compare(trial, memory, rounds);
  return trial.activity();
}

// All but the two ends are zeros, which stay as they are and take no memory until they are written.
void check_sample(const Shape& shape) {
  const std::size_t n = shape.sides[0];
  Sample sample("n = {} and rounds = 1", n);
  const std::unique_ptr<std::uint32_t[], decltype(&std::free)> memory(
      static_cast<std::uint32_t*>(std::calloc(n, sizeof(std::uint32_t))), &std::free);
  if (!memory) throw NoRoom();
  const std::array ends{std::size_t{0}, n - 1};
  for (const std::size_t i : ends) memory[i] = 1;
  sample.trial.run_blocking([&] { workbook::scramble(memory.get(), n, 1); });
  if (!sample.is_whole()) return;
  for (const std::size_t i : ends)
    expect_none(compare_element("host_values", i, memory[i], scrambled({1}, 1)[0], 0));
}

}  // namespace

TEST_CASE("scramble applies every round to every value", "[answers]") {
  for (const std::size_t n : awkward_sizes) {
    for (const int rounds : {1, 2, 7}) check(n, rounds);
  }
  check(3, 301);
}

TEST_CASE("scramble has finished when it returns, in pinned memory too", "[answers]") {
  for (const std::size_t n : {1, 1000}) {
    Trial trial("n = {}, rounds = 3 and pinned memory", n);
    workbook::Handle<std::uint32_t*, cudaFreeHost> pinned;
    CUDA_CHECK(cudaMallocHost(pinned.address(), n * sizeof(std::uint32_t)));
    backend::describe(pinned, n, sizeof(std::uint32_t), "host_values");
    run_and_compare(trial, {static_cast<std::uint32_t*>(pinned), n}, 3);
  }
}

TEST_CASE("scramble handles a million values", "[answers][large]") { check(1'000'003, 2); }

TEST_CASE("scramble is right on every path, up to 2^30 values", "[answers][search]") {
  // A GPU's run may have 4 GB of host memory in all.
  const std::size_t most = backend::is_simulator ? 1 << 30 : (1 << 29) + 1;
  search({.sides = {{1, most}},
          .sample = check_sample,
          .whole = [](const Shape& shape) { check(shape.sides[0], 1); },
          .large = {{{(1 << 24) + 1}}},
          .limits = {{{most}}}});
}

TEST_CASE("scramble copies once each way", "[technique]") {
  const Activity activity = check(1000, 2);
  for (const auto& [copies, where] :
       {std::pair{activity.to_device, "to"}, std::pair{activity.to_host, "from"}}) {
    expect_technique(
        copies.count <= 1,
        {topic::too_many_copies,
         fmt::format("there are {} copies {} the device, where one would do", copies.count, where),
         copies.last});
  }
  note_cost(activity);
}

TEST_CASE("scramble beats the CPU, copies included", "[speed]") {
  constexpr std::size_t n = 1 << 22;
  constexpr int rounds = 256;
  Trial trial("n = {} and rounds = {}", n, rounds);
  Values memory(n);
  const auto timed_call = [&] {
    run_and_compare(trial, memory, rounds);
    return trial.seconds();
  };
  expect_speed(timed_call, {{"one CPU core", [&] { keep(scrambled(memory, rounds).data()); }}},
               {1e-9 * n * rounds, "billion rounds/s"});
}

TEST_CASE("scramble is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1000, 70'001}) check(n, 3);
}

TEST_CASE("scramble is profiled", "[.profile]") {
  const auto chosen = choose({{"size", 1 << 22, 1, 1 << 28}, {"rounds", 256, 1}});
  const auto n = static_cast<double>(chosen[0]);
  Values memory(chosen[0]);
  profile_case({2 * n * sizeof(std::uint32_t), 2 * n * static_cast<double>(chosen[1])}, [&] {
    Trial("n = {} and rounds = {}", chosen[0], chosen[1]).run_blocking([&] {
      workbook::scramble(memory.data(), memory.size(), static_cast<int>(chosen[1]));
    });
  });
}

TEST_CASE("scramble runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 10}, {"rounds", 3, 1}});
  check(chosen[0], static_cast<int>(chosen[1]));
}
