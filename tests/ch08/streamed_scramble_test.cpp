#include "chapters/ch08/contract.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch08/overlap.hpp"
#include "tests/ch08/rivals.hpp"
#include "tests/ch08/xorshift.hpp"

using namespace grading;
using namespace ch08;

namespace {

using Values = std::vector<std::uint32_t>;

constexpr std::size_t timed_size = 1 << 26;
constexpr int timed_rounds = 256;

struct Pinned : workbook::Handle<std::uint32_t*, cudaFreeHost> {
  explicit Pinned(std::size_t n) {
    CUDA_CHECK(cudaMallocHost(address(), std::max<std::size_t>(n, 1) * sizeof(std::uint32_t)));
    backend::describe(*this, n, sizeof(std::uint32_t), "host_pinned");
  }
};

// Says what has happened to the first wrong value, where that is plain.
void expect_scrambled(const Values& before, const Values& after, int rounds) {
  expect(before.empty() || after != before,
         {topic::nothing_written, "host_pinned is unchanged when the call returns"});
  Values expected = before;
  for (std::uint32_t& x : expected) x = scrambled(x, rounds);
  std::optional<Finding> finding = compare("host_pinned", after, expected);
  if (!finding) return;
  const std::size_t i = std::ranges::mismatch(after, expected).in1 - after.begin();
  const auto source = std::ranges::find(expected, after[i]);
  if (after[i] == before[i]) {
    finding->text += ".\nIt is as it was before the call";
  } else if (source != expected.end()) {
    finding->text +=
        fmt::format(".\nThat is the right result for host_pinned[{}]", source - expected.begin());
  }
  fail(*finding);
}

void check(std::size_t n, int rounds) {
  Trial trial("n = {} and rounds = {}", n, rounds);
  const Pinned pinned(n);
  Values before(n);
  for (std::uint32_t& x : before) x = static_cast<std::uint32_t>(trial.random().next());
  std::uint32_t* values = pinned;
  std::ranges::copy(before, values);
  Values after;
  trial.run_blocking([&] { workbook::streamed_scramble(values, n, rounds); },
                     [&] { after.assign(values, values + n); });
  expect_scrambled(before, after, rounds);
  if (backend::is_simulator) {
    expect(trial.activity().bytes_written >= n * sizeof(std::uint32_t),
           {topic::cpu_work, "no kernel writes the values"});
  }
}

// Sets and checks only both ends and a scattering of values, so that any size is cheap.
void check_scattering(Trial& trial, std::uint32_t* values, std::size_t n, int rounds) {
  std::map<std::size_t, std::uint32_t> before{{0, 0}, {n - 1, 0}};
  for (int k = 0; k < 250; ++k) before[trial.random().below(n)] = 0;
  for (auto& [i, x] : before) values[i] = x = static_cast<std::uint32_t>(trial.random().next());
  Values after;
  trial.run_blocking([&] { workbook::streamed_scramble(values, n, rounds); },
                     [&] {
                       for (const auto& [i, x] : before) after.push_back(values[i]);
                     });
  if (!Sample::is_whole()) return;
  auto actual = after.begin();
  for (const auto& [i, x] : before)
    expect_none(compare_element("host_pinned", i, *actual++, scrambled(x, rounds), 0));
}

void sample(std::size_t n, int rounds) {
  Trial trial("n = {} and rounds = {}", n, rounds);
  check_scattering(trial, Pinned(n), n, rounds);
}

}  // namespace

TEST_CASE("streamed_scramble applies every round to every value, and waits", "[answers]") {
  for (const std::size_t n : awkward_sizes) {
    for (const int rounds : {1, 7}) check(n, rounds);
  }
  check(3, 301);
}

TEST_CASE("streamed_scramble is right in many pieces", "[answers][large]") {
  // The contract allows pieces of 2^21, and the fifth may reuse one of four buffers.
  check((1 << 23) + 1003, 1);
}

TEST_CASE("streamed_scramble is right on every path, up to 2^30 values", "[answers][search]") {
  // Pinning memory takes a real machine a long time.
  const std::size_t most = backend::is_simulator ? 1 << 30 : (1 << 27) + 1;
  search({.sides = {{1, most}},
          // Other tests run the middle sizes whole.
          .cost = [](const Shape& shape) { return 16.0 * static_cast<double>(shape.sides[0]); },
          .sample = [](const Shape& shape) { sample(shape.sides[0], 1); },
          .whole = [](const Shape& shape) { check(shape.sides[0], 1); },
          .large = {{{(1 << 24) + 1}}},
          .limits = {{{most}}}});
}

TEST_CASE("streamed_scramble overlaps its copies and its kernels", "[technique]") {
  constexpr std::size_t n = 1 << 22;
  expect_overlap(backend::record_work([] { check(n, 1); }), n * sizeof(std::uint32_t));
}

TEST_CASE("streamed_scramble beats the same work in turn", "[speed]") {
  const std::size_t n = fitting(timed_size, sizeof(std::uint32_t));
  Trial trial("n = {} and rounds = {}", n, timed_rounds);
  const Pinned values(n);
  const auto timed_call = [&] {
    check_scattering(trial, values, n, timed_rounds);
    return trial.seconds();
  };
  expect_speed(timed_call,
               {{"the same work in turn", [&] { scramble_in_turn(values, n, timed_rounds); }, 1.1}},
               {1e-9 * static_cast<double>(n) * timed_rounds, "billion rounds/s"});
}

TEST_CASE("streamed_scramble is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1024, 1 << 20}) check(n, 3);
}

TEST_CASE("streamed_scramble is profiled", "[.profile]") {
  const auto chosen = choose({{"size", 1 << 23, 1, 1 << 28}, {"rounds", timed_rounds, 1}});
  // The least time of the stages in turn is no limit here, so none is given.
  profile_case({}, [&] { sample(chosen[0], static_cast<int>(chosen[1])); });
}

TEST_CASE("streamed_scramble runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 10}, {"rounds", 3, 1}});
  check(chosen[0], static_cast<int>(chosen[1]));
}
