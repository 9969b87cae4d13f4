#include "tests/ch02/addition.hpp"

#include <algorithm>

#include "tests/ch02/rivals.hpp"

using namespace grading;

namespace ch02 {
namespace {

template <typename T>
class Addition {
 public:
  Addition(std::size_t n, const std::string& shape, Offsets offsets)
      : trial("n = {}{}{}{}", n, std::is_same_v<T, double> ? " doubles" : "", shape,
              offsets_text(" and a, b and out", {offsets.a, offsets.b, offsets.out}, sizeof(T))),
        host_a(random_values<T>(trial.random(), n)),
        host_b(random_values<T>(trial.random(), n)),
        expected(n),
        a(trial.input("a", host_a, offsets.a)),
        b(trial.input("b", host_b, offsets.b)),
        out(trial.output<T>("out", n, offsets.out)) {
    add_on_cpu();
  }

  void add_on_cpu() { std::ranges::transform(host_a, host_b, expected.begin(), std::plus()); }

  void check(const Add<T>& add) {
    trial.run([&](cudaStream_t stream) { add(a, b, out, expected.size(), stream); });
    const std::vector<T> actual = out.download();
    std::optional<Finding> finding = compare("out", actual, expected);
    if (finding && finding->topic == topic::wrong_value) {
      const auto i = std::ranges::mismatch(actual, expected).in1 - actual.begin();
      finding->text += fmt::format(".\na[{0}] is {1}, and b[{0}] is {2}", i, host_a[i], host_b[i]);
    }
    expect_none(finding);
    trial.expect_work_in_kernels(expected.size());
  }

  Trial trial;
  std::vector<T> host_a, host_b, expected;
  Array<T> a, b, out;
};

Offsets offsets_of(const Shape& shape) {
  return {shape.offset(0), shape.offset(1), shape.offset(2)};
}

}  // namespace

template <typename T>
Activity check_add(const Add<T>& add, std::size_t n, const std::string& shape, Offsets offsets) {
  Addition<T> addition(n, shape, offsets);
  addition.check(add);
  return addition.trial.activity();
}

template <typename T>
void sample_add(const Add<T>& add, const Shape& shape, const std::string& launch) {
  const std::size_t n = shape.sides[0];
  const auto [a_offset, b_offset, out_offset] = offsets_of(shape);
  Sample sample("n = {}{}{}{}", n, std::is_same_v<T, double> ? " doubles" : "", launch,
                offsets_text(" and a, b and out", {a_offset, b_offset, out_offset}, sizeof(T)));
  const std::vector<T> left = random_values<T>(sample.trial.random(), 1021);
  const std::vector<T> right = random_values<T>(sample.trial.random(), 1019);
  const T* a = sample.input("a", n, left, a_offset);
  const T* b = sample.input("b", n, right, b_offset);
  T* out = sample.output<T>("out", n, out_offset);
  sample.trial.run([&](cudaStream_t stream) { add(a, b, out, n, stream); });
  sample.expect_all_written(out);
  sample.expect_values(
      out, [&](std::size_t i) { return left[i % left.size()] + right[i % right.size()]; });
}

template <typename T>
Search search_of(const Add<T>& add, const std::string& launch) {
  return {
      .sides = {{1, 1 << 30}},
      .misalignments = {{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 2, 2}},
      .sample = [=](const Shape& shape) { sample_add(add, shape, launch); },
      .whole =
          [=](const Shape& shape) { check_add(add, shape.sides[0], launch, offsets_of(shape)); },
      .limits = {{{(1 << 30) - 1}}, {{1 << 30}}}};
}

void profile_add(const Add<float>& add, std::size_t n, const std::string& launch) {
  profile_case({.bytes = 3.0 * static_cast<double>(n * sizeof(float))},
               [&] { sample_add(add, {{n}}, launch); });
}

template <typename T>
void check_speed(const Add<T>& add, const std::string& shape, Bar bar) {
  const std::size_t n = fitting(timed_bytes / sizeof(T), 3 * sizeof(T));
  Addition<T> sum(n, shape, {});
  const auto timed_call = [&] {
    const std::size_t i = sum.trial.random().below(n);
    sum.a.set(i, sum.host_a[i] += 1);
    sum.expected[i] = sum.host_a[i] + sum.host_b[i];
    sum.check(add);
    return sum.trial.seconds();
  };
  std::vector<Rival> rivals{{"one CPU core", [&] { sum.add_on_cpu(); }}};
  if (bar == Bar::cpu_and_library) {
    rivals.push_back({"NVIDIA's library",
                      [&] { library_add(sum.a, sum.b, sum.out, n, sum.trial.stream()); }, 0.5});
  }
  expect_speed(timed_call, rivals, {3e-9 * static_cast<double>(n * sizeof(T)), "GB/s"});
}

template Activity check_add(const Add<float>&, std::size_t, const std::string&, Offsets);
template Activity check_add(const Add<double>&, std::size_t, const std::string&, Offsets);
template void sample_add(const Add<float>&, const Shape&, const std::string&);
template Search search_of(const Add<float>&, const std::string&);
template Search search_of(const Add<double>&, const std::string&);
template void check_speed(const Add<float>&, const std::string&, Bar);
template void check_speed(const Add<double>&, const std::string&, Bar);

}  // namespace ch02
