#include "tests/ch03/dot_product.hpp"

#include <fmt/ranges.h>

#include "chapters/ch03/contract.hpp"
#include "common/grading/sums.hpp"
#include "tests/ch03/rivals.hpp"

using namespace grading;

namespace ch03 {
namespace {

template <typename T>
class DotProduct {
 public:
  explicit DotProduct(const Case& c)
      : trial("n = {}{}{}{}", c.n, data_text(c.data), c.shape,
              offsets_text(" and a and b", {c.a_offset, c.b_offset}, sizeof(T))),
        host(make_factors(c)),
        a(trial.input("a", host.a, c.a_offset)),
        b(trial.input("b", host.b, c.b_offset)),
        result(trial.output<T>("result", 1)),
        scratch_(trial.scratch(workbook::scratch_bytes)),
        tolerance_(c.data == Data::whole || c.data == Data::primes ? 0 : sum_tolerance<T>) {}

  std::optional<Finding> run(const Dot<T>& dot) {
    trial.run([&](cudaStream_t stream) { dot(a, b, result, host.a.size(), scratch_, stream); });
    return compare_sum<T>("*result", result.download()[0], host.a, host.b, tolerance_);
  }

  T check(const Dot<T>& dot) {
    expect_none(run(dot));
    trial.expect_work_in_kernels(host.a.size());
    return result.download()[0];
  }

  Trial trial;
  Factors<T> host;
  Array<T> a, b, result;

 private:
  static std::string data_text(Data data) {
    std::string type = std::is_same_v<T, double> ? " doubles" : "";
    if (data == Data::whole || data == Data::primes) return type;
    return type + (data == Data::ones ? " (all ones)" : " (fractions)");
  }

  Factors<T> make_factors(const Case& c) {
    if (c.data == Data::ones) return {std::vector<T>(c.n, 1), std::vector<T>(c.n, 1)};
    if (c.data == Data::primes) {
      const std::vector<T> primes = first_primes<T>(2 * c.n);
      return {{primes.begin(), primes.begin() + c.n}, {primes.begin() + c.n, primes.end()}};
    }
    if (c.data == Data::cancelling) return cancelling_factors<T>(trial.random(), c.n);
    return (c.data == Data::whole ? exact_factors<T> : rounded_factors<T>)(trial.random(), c.n);
  }

  void* scratch_;
  double tolerance_;
};

constexpr std::size_t most_by_hand = 7;

template <typename T>
void check_by_hand(const Dot<T>& dot, Case c) {
  c.data = Data::primes;
  DotProduct<T> product(c);
  std::optional<Finding> finding = product.run(dot);
  if (finding && finding->topic != topic::nothing_written &&
      finding->topic != topic::garbage_in_sum) {
    finding->text += fmt::format(".\nHere a is [{}], and b is [{}]",
                                 fmt::join(product.host.a, ", "), fmt::join(product.host.b, ", "));
  }
  expect_none(finding);
}

// The inputs are equal, so each product is 1 or 0.
template <typename T>
void sample_dot(const Dot<T>& dot, const Case& c) {
  Sample sample("n = {}{}{}{}", c.n, std::is_same_v<T, double> ? " doubles" : "", c.shape,
                offsets_text(" and a and b", {c.a_offset, c.b_offset}, sizeof(T)));
  const std::vector<T> signs = signs_for_sample<T>(sample.trial.random(), c.n);
  const T* a = sample.input("a", c.n, signs, c.a_offset);
  const T* b = sample.input("b", c.n, signs, c.b_offset);
  const Array<T> result = sample.trial.output<T>("result", 1);
  void* scratch = sample.trial.scratch(workbook::scratch_bytes);
  sample.trial.run([&](cudaStream_t stream) { dot(a, b, result, c.n, scratch, stream); });
  for (const T* input : {a, b}) sample.expect_all_read(input);
  if (!sample.is_whole()) return;

  const auto sum_of_first = [&](std::size_t count) {
    return sum_of_products<T>(std::span(signs).first(count), signs).value;
  };
  const std::size_t periods = c.n / signs.size();
  const double expected =
      static_cast<double>(periods) * sum_of_first(signs.size()) + sum_of_first(c.n % signs.size());
  const T sum = result.download()[0];
  expect(within(sum, expected, expected <= 1 << 24 ? 0 : sum_tolerance<T> * expected),
         {topic::wrong_sum,
          fmt::format("*result is {}, but should be {}. Every product is 1{}", sum, expected,
                      expected < static_cast<double>(c.n) ? " or 0" : "")});
}

template <typename T>
T dot_on_cpu(const T* a, const T* b, std::size_t n) {
  T sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
  for (std::size_t i = 0; i < n; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace

template <typename T>
Activity check_dot(const Dot<T>& dot, const Case& c) {
  if (c.n > 0 && c.n <= most_by_hand && c.data == Data::whole) check_by_hand(dot, c);
  DotProduct<T> product(c);
  product.check(dot);
  return product.trial.activity();
}

void check_repeatable(const Dot<float>& dot, Case c) {
  c.data = Data::cancelling;
  DotProduct<float> product(c);
  const float first = product.check(dot);
  for (int call = 2; call <= 5; ++call) {
    const float again = product.check(dot);
    const Activity& seen = product.trial.activity();
    expect(again == first,
           {topic::not_repeatable,
            fmt::format("the first call gives {}, and call {} gives {}", first, call, again),
            seen.float_atomic_at.empty() ? seen.global_atomic_at : seen.float_atomic_at});
  }
}

Case case_of(const Shape& shape, const std::string& launch) {
  return {shape.sides[0], Data::whole, launch, shape.offset(0), shape.offset(1)};
}

template <typename T>
Search search_of(const Dot<T>& dot, const std::string& launch, std::size_t most) {
  return {.sides = {{1, most}},
          .misalignments = {{1, 1}, {1, 0}, {0, 1}, {2, 2}},
          .sample = [=](const Shape& shape) { sample_dot(dot, case_of(shape, launch)); },
          .whole = [=](const Shape& shape) { check_dot(dot, case_of(shape, launch)); },
          // Enough to stall a sum that is kept in one float.
          .large = {{{std::min<std::size_t>(most, std::is_same_v<T, float> ? 17 << 20 : 3 << 20)}}},
          .limits = {{{most - 1}}, {{most}}}};
}

void profile_dot(const Dot<float>& dot, const Case& c) {
  profile_case({.bytes = 2.0 * static_cast<double>(c.n * sizeof(float))},
               [&] { sample_dot(dot, c); });
}

template <typename T>
void check_speed(const Dot<T>& dot, const std::string& shape, Bar bar) {
  const std::size_t n = fitting(timed_bytes / sizeof(T), 2 * sizeof(T));
  DotProduct<T> product({n, Data::whole, shape});
  const auto timed_call = [&] {
    // A change of sign moves the sum, and keeps it exact.
    const std::size_t i = product.trial.random().below(n / 64) * 64;
    product.a.set(i, product.host.a[i] *= -1);
    product.check(dot);
    return product.trial.seconds();
  };
  const auto on_cpu = [&] {
    const T sum = dot_on_cpu(product.host.a.data(), product.host.b.data(), n);
    keep(&sum);
  };
  std::vector<Rival> rivals{{"one CPU core", on_cpu}};
  if (bar == Bar::cpu_and_library) {
    rivals.push_back(
        {"cuBLAS",
         [&] { library_dot(product.a, product.b, product.result, n, product.trial.stream()); },
         0.5});
  }
  expect_speed(timed_call, rivals, {2e-9 * static_cast<double>(n * sizeof(T)), "GB/s"});
}

template <typename T>
void check_small_sizes(const Dot<T>& dot) {
  for (const std::size_t n : awkward_sizes) check_dot(dot, {n});
  check_dot(dot, {5000, Data::fractions});
  for (const std::size_t n : {1, 5, 1030}) {
    for (const auto& [a, b] :
         {std::pair{1u, 1u}, {1u, 0u}, {0u, 1u}, {2u, 2u}, {2u, 0u}, {0u, 2u}, {3u, 1u}}) {
      check_dot(dot, {.n = n, .a_offset = a, .b_offset = b});
    }
  }
}

template <typename T>
void check_sizes_for_gpu(const Dot<T>& dot) {
  check_dot(dot, {.n = (1 << 22) + 3, .b_offset = 1});
  check_dot(dot, {(1 << 23) + 3, Data::fractions});
  if (std::is_same_v<T, float>) check_dot(dot, {(1 << 24) + (1 << 20), Data::ones});
}

#define INSTANTIATE(T)                                                       \
  template Activity check_dot(const Dot<T>&, const Case&);                   \
  template void check_speed(const Dot<T>&, const std::string&, Bar);         \
  template Search search_of(const Dot<T>&, const std::string&, std::size_t); \
  template void check_small_sizes(const Dot<T>&);                            \
  template void check_sizes_for_gpu(const Dot<T>&);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ch03
