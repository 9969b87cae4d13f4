#include "tests/ch07/running_sums.hpp"

#include <numeric>

#include "tests/ch07/rivals.hpp"
#include "tests/ch07/topics.hpp"

using namespace grading;

namespace ch07 {
namespace {

using Sums = std::vector<std::uint32_t>;

constexpr std::size_t timed_size = 1 << 25;
constexpr std::size_t most_small_values = 300;

// A short input can be added by hand. A long one uses all 32 bits, and its sums wrap round.
Sums make_input(Random& random, std::size_t n) {
  if (n <= most_small_values) return first_primes<std::uint32_t>(n);
  Sums values(n);
  for (std::uint32_t& value : values) value = static_cast<std::uint32_t>(random.next());
  return values;
}

std::string describe(const Case& c) {
  return fmt::format("n = {}{}{}", c.n,
                     offsets_text(" and in and out", {c.in_offset, c.out_offset}, 4),
                     text_of(c.order));
}

// Adds to a finding what the first wrong sum holds instead, if the numbers show that exactly.
Finding diagnosed(Finding finding, const Sums& in, const Sums& actual, const Sums& expected) {
  const std::size_t i = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  const auto is_exclusive = [&](std::size_t k) { return actual[k] == expected[k] - in[k]; };
  if (i == 0 && is_exclusive(0) && is_exclusive(in.size() - 1)) {
    return {not_inclusive, fmt::format("out[0] is 0, but should be {}.\nThe sum must include in[0] "
                                       "itself: the scan is inclusive",
                                       in[0])};
  }
  // A tile starts at a multiple of 32. Trying every start would find one by chance.
  for (std::size_t start = 32; start <= i; start += 32) {
    if (actual[i] != expected[i] - expected[start - 1]) continue;
    return {lost_carry,
            fmt::format("{}.\nIt lacks the sum of in[0] to in[{}]", finding.text, start - 1)};
  }
  finding.text += fmt::format(".\nin[{}] is {}", i, in[i]);
  if (i > 0)
    finding.text += fmt::format(", and out[{}] is {}, which is right", i - 1, actual[i - 1]);
  return finding;
}

void expect_sums(const Sums& in, const Sums& actual, const Sums& expected) {
  std::optional<Finding> finding = compare("out", actual, expected);
  if (finding && finding->topic == topic::wrong_value)
    finding = diagnosed(*finding, in, actual, expected);
  expect_none(finding);
}

// One case, which can be checked any number of times.
struct Scanning {
  explicit Scanning(const Case& chosen) : c(chosen) { solve_on_cpu(); }

  void solve_on_cpu() { std::inclusive_scan(host.begin(), host.end(), expected.begin()); }

  const Activity& check(Scan scan) {
    backend::start_blocks(c.order);
    trial.run([&](cudaStream_t stream) { scan(in, out, c.n, scratch, stream); });
    expect_sums(host, out.download(), expected);
    trial.expect_work_in_kernels(c.n);
    return trial.activity();
  }

  Case c;
  Trial trial{"{}", describe(c)};
  Sums host = make_input(trial.random(), c.n);
  Sums expected = Sums(c.n);
  Array<std::uint32_t> in = trial.input("in", host, c.in_offset);
  Array<std::uint32_t> out = trial.output<std::uint32_t>("out", c.n, c.out_offset);
  void* scratch = trial.scratch(workbook::scan_scratch_bytes(c.n));
};

void expect_every_sum(const Sums& period, const std::uint32_t* out, std::size_t n) {
  Sums in(n);
  Sums actual(n);
  Sums expected(n);
  for (std::size_t i = 0; i < n; ++i) in[i] = period[i % period.size()];
  std::inclusive_scan(in.begin(), in.end(), expected.begin());
  backend::peek(actual.data(), out, n * sizeof *out);
  expect_sums(in, actual, expected);
}

void sample_scan(Scan scan, const Case& c) {
  Sample sample("{}", describe(c));
  const Sums period = make_input(sample.trial.random(), 1021);
  const auto* in = sample.input("in", c.n, period, c.in_offset);
  auto* out = sample.output<std::uint32_t>("out", c.n, c.out_offset);
  void* scratch = sample.trial.scratch(workbook::scan_scratch_bytes(c.n));
  sample.trial.run([&](cudaStream_t stream) { scan(in, out, c.n, scratch, stream); });

  Sums sums(period.size());
  std::inclusive_scan(period.begin(), period.end(), sums.begin());
  sample.expect_all_written(out);
  const auto sum_at = [&](std::size_t i) {
    return static_cast<std::uint32_t>(i / sums.size() * sums.back() + sums[i % sums.size()]);
  };
  // One wrong carry spoils all that follows it, and the first wrong sum says most about the cause.
  if (backend::is_simulator && Sample::is_whole()) {
    std::uint32_t last = 0;
    backend::peek(&last, out + c.n - 1, sizeof last);
    if (last != sum_at(c.n - 1)) expect_every_sum(period, out, c.n);
  }
  sample.expect_values(out, sum_at);
}

Case case_of(const Shape& shape) { return {shape.sides[0], shape.offset(0), shape.offset(1)}; }

}  // namespace

Activity check_scan(Scan scan, const Case& c) { return Scanning(c).check(scan); }

void check_small_sizes(Scan scan) {
  for (const std::size_t n : awkward_sizes) check_scan(scan, {n});
  for (const std::size_t n : {8192, 8193, 16'385, 40'001}) check_scan(scan, {n});
  for (const std::size_t n : {5, 17'003}) {
    for (const Case& c : {Case{n, 1, 0}, {n, 0, 2}, {n, 3, 3}}) check_scan(scan, c);
  }
}

Search search_of(Scan scan) {
  return {.sides = {{1, 1 << 30}},
          .misalignments = {{1, 0}, {0, 1}, {2, 2}},
          .is_capturable = true,
          .sample = [=](const Shape& shape) { sample_scan(scan, case_of(shape)); },
          .whole = [=](const Shape& shape) { check_scan(scan, case_of(shape)); },
          .limits = {{{(1 << 30) - 1}}, {{1 << 30}}}};
}

void check_speed(Scan scan, Bar bar) {
  Scanning job({fitting(timed_size, 9)});
  const auto timed_call = [&] {
    const std::size_t i = job.trial.random().below(job.c.n);
    job.in.set(i, ++job.host[i]);
    job.solve_on_cpu();
    job.check(scan);
    return job.trial.seconds();
  };
  std::vector<Rival> rivals{{"one CPU core", [&] { job.solve_on_cpu(); }}};
  if (bar == Bar::cpu_and_library) {
    rivals.push_back(
        {"CUB", [&] { library_scan(job.in, job.out, job.c.n, job.trial.stream()); }, 0.5});
  }
  expect_speed(timed_call, rivals, {8e-9 * static_cast<double>(job.c.n), "GB/s"});
}

void profile_chosen_case(Scan scan) {
  const std::size_t n = choose({{"size", timed_size, 1}})[0];
  profile_case({8 * static_cast<double>(n), 0}, [&] { sample_scan(scan, {n}); });
}

void run_chosen_case(Scan scan) {
  const auto chosen = choose(
      {{"size", 10}, {"in_offset", 0, 0, 63}, {"out_offset", 0, 0, 63}, {"backwards", 0, 0, 1}});
  check_scan(scan, {chosen[0], chosen[1], chosen[2],
                    chosen[3] == 1 ? StartOrder::backwards : StartOrder::shuffled});
}

}  // namespace ch07
