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
    expect_equal(out, expected);
    trial.expect_work_in_kernels(expected.size());
  }

  Trial trial;
  std::vector<T> host_a, host_b, expected;
  Array<T> a, b, out;
};

}  // namespace

template <typename T>
Activity check_add(const Add<T>& add, std::size_t n, const std::string& shape, Offsets offsets) {
  Addition<T> addition(n, shape, offsets);
  addition.check(add);
  return addition.trial.activity();
}

template <typename T>
void check_speed(const Add<T>& add, const std::string& shape, Bar bar) {
  const std::size_t n = fitting((std::size_t{128} << 20) / sizeof(T), 3 * sizeof(T));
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
template void check_speed(const Add<float>&, const std::string&, Bar);
template void check_speed(const Add<double>&, const std::string&, Bar);

}  // namespace ch02
