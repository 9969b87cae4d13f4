#include <numeric>

#include "chapters/ch07/contract.hpp"
#include "tests/ch07/rivals.hpp"
#include "tests/ch07/sharing.hpp"

using namespace grading;
using namespace ch07;

namespace {

using Bytes = std::vector<std::uint8_t>;
using Bins = std::vector<std::uint32_t>;

constexpr std::size_t bin_count = 256;
constexpr std::size_t timed_size = 1 << 27;

// Equal bytes make every thread want one bin. Runs mislead code that merges equal neighbours.
enum class Data { random, equal, runs };

struct Case {
  std::size_t n;
  Data data = Data::random;
  std::size_t offset = 0;  // of `values`, from a 256-byte boundary
};

std::string describe(const Case& c) {
  constexpr std::array kinds{"", " equal bytes", " bytes in short runs"};
  return fmt::format(
      "n = {}{}{}", c.n, kinds.at(static_cast<std::size_t>(c.data)),
      c.offset == 0 ? ""
                    : fmt::format(" and values lying {} past a multiple of 16", c.offset % 16));
}

Bytes make_values(Random& random, Data data, std::size_t n) {
  Bytes values(n);
  std::uint8_t value = 255;  // the last bin, and negative as a char
  for (std::uint8_t& next : values) {
    next = value;
    if (data == Data::random || (data == Data::runs && random.below(8) == 0))
      value = static_cast<std::uint8_t>(random.next());
  }
  return values;
}

Bins count_on_cpu(std::span<const std::uint8_t> values) {
  Bins bins(bin_count);
  for (const std::uint8_t value : values) ++bins[value];
  return bins;
}

void expect_bins(const Bins& actual, const Bins& expected, std::size_t n) {
  std::optional<Finding> finding = compare("bins", actual, expected);
  if (finding && finding->topic == topic::wrong_value) {
    const auto total = std::accumulate(actual.begin(), actual.end(), std::uint64_t{0});
    finding = {miscounted,
               fmt::format("{}.\nThe bins add up to {}, which is {} n", finding->text, total,
                           total == n  ? "equal to"
                           : total < n ? fmt::format("{} less than", n - total)
                                       : fmt::format("{} more than", total - n))};
  }
  expect_none(finding);
}

// One case, which can be checked any number of times.
struct Counting {
  explicit Counting(const Case& chosen) : c(chosen) {}

  const Activity& check() {
    trial.run([&](cudaStream_t stream) { workbook::histogram(values, bins, c.n, stream); });
    expect_bins(bins.download(), expected, c.n);
    // A copy of the bytes is smaller than a copy of as many words.
    trial.expect_work_in_kernels(c.n < 4096 ? 0 : c.n / 2);
    return trial.activity();
  }

  // So that a result that was kept from an earlier call is wrong.
  void change_a_value() {
    const std::size_t i = trial.random().below(c.n);
    --expected[host[i]];
    values.set(i, ++host[i]);
    ++expected[host[i]];
  }

  Case c;
  Trial trial{"{}", describe(c)};
  Bytes host = make_values(trial.random(), c.data, c.n);
  Bins expected = count_on_cpu(host);
  Array<std::uint8_t> values = trial.input("values", host, c.offset);
  Array<std::uint32_t> bins = trial.output<std::uint32_t>("bins", bin_count, c.offset % 2);
};

Activity check(const Case& c) { return Counting(c).check(); }

void sample_histogram(const Case& c) {
  Sample sample("{}", describe(c));
  const Bytes period = make_values(sample.trial.random(), c.data, 1021);
  const auto* values = sample.input("values", c.n, period, c.offset);
  auto* bins = sample.output<std::uint32_t>("bins", bin_count);
  sample.trial.run([&](cudaStream_t stream) { workbook::histogram(values, bins, c.n, stream); });
  if (!Sample::is_whole()) return sample.expect_all_read(values);

  const Bins in_period = count_on_cpu(period);
  Bins expected = count_on_cpu(std::span(period).first(c.n % period.size()));
  for (std::size_t bin = 0; bin < bin_count; ++bin)
    expected[bin] += in_period[bin] * (c.n / period.size());
  Bins actual(bin_count);
  backend::peek(actual.data(), bins, bin_count * sizeof *bins);
  expect_bins(actual, expected, c.n);
}

Case case_of(const Shape& shape) { return {shape.sides[0], Data::random, shape.offset(0)}; }

Data data_of(std::size_t is_equal) { return is_equal == 1 ? Data::equal : Data::random; }

}  // namespace

TEST_CASE("histogram counts every byte once, at any alignment", "[answers]") {
  for (const std::size_t n : awkward_sizes) check({n});
  for (const Data data : {Data::equal, Data::runs}) {
    for (const std::size_t n : {33, 257, 20'011}) check({n, data});
  }
  for (const std::size_t n : {2, 16, 1030}) {
    for (const std::size_t offset : {1, 4, 8, 15}) check({n, Data::random, offset});
  }
}

TEST_CASE("histogram can be captured in a graph", "[answers][graph]") { check({5003}); }

TEST_CASE("histogram counts past what 16 bits hold", "[answers][large]") {
  check({300'007, Data::random, 3});
  check({1'100'003, Data::equal});
}

TEST_CASE("histogram is right on every path, up to 2^30 bytes", "[answers][search]") {
  search({.sides = {{1, 1 << 30}},
          .misalignments = {{1}, {4}},
          .is_capturable = true,
          .sample = [](const Shape& shape) { sample_histogram(case_of(shape)); },
          .whole = [](const Shape& shape) { check(case_of(shape)); },
          .limits = {{{(1 << 30) - 1}}, {{1 << 30}}}});
  search({.sample = [](const Shape& shape) { sample_histogram({shape.sides[0], Data::equal}); },
          .limits = {{{1 << 30}}}});
}

TEST_CASE("histogram counts more than 2^24 bytes", "[answers][gpu]") {
  check({(1 << 24) + 3, Data::equal});
  check({(1 << 24) + 3, Data::runs, 5});
}

TEST_CASE("histogram shares the work out, and counts in private", "[technique]") {
  const Activity small = check({shared_out_size});
  expect_shared_out(small);
  expect_coalesced(small, "values");

  constexpr std::size_t n = 1 << 22;
  const Activity large = check({n});
  expect_technique(large.global_atomics <= n / 4,
                   {topic::too_many_atomics,
                    fmt::format("{} blocks make {} atomics on global memory, and {} are allowed",
                                main_launch(large).blocks, large.global_atomics, n / 4),
                    large.global_atomic_at});
  note_cost(large);
}

TEST_CASE("histogram reaches half the speed of CUB, on random bytes and on equal ones", "[speed]") {
  for (const Data data : {Data::random, Data::equal}) {
    Counting job({fitting(timed_size, 1), data});
    const auto timed_call = [&] {
      job.change_a_value();
      job.check();
      return job.trial.seconds();
    };
    const auto by_cpu = [&] { keep(count_on_cpu(job.host).data()); };
    const auto by_cub = [&] {
      library_histogram(job.values, job.bins, job.c.n, job.trial.stream());
    };
    expect_speed(timed_call, {{"one CPU core", by_cpu}, {"CUB", by_cub, 0.5}},
                 {1e-9 * static_cast<double>(job.c.n), "GB/s"});
  }
}

TEST_CASE("histogram is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t n : {1024, 65'536}) check({n});
}

TEST_CASE("histogram is profiled", "[.profile]") {
  const auto chosen = choose({{"size", timed_size, 1}, {"equal", 0, 0, 1}});
  profile_case({static_cast<double>(chosen[0]), 0},
               [&] { sample_histogram({chosen[0], data_of(chosen[1])}); });
}

TEST_CASE("histogram runs a chosen case", "[.run]") {
  const auto chosen = choose({{"size", 10}, {"equal", 0, 0, 1}, {"offset", 0, 0, 63}});
  check({chosen[0], data_of(chosen[1]), chosen[2]});
}
