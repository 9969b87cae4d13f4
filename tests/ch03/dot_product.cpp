#include "tests/ch03/dot_product.hpp"

#include "chapters/ch03/contract.hpp"
#include "common/cuda/device_buffer.hpp"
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
        tolerance_(c.data == Data::whole ? 0 : sum_tolerance<T>) {}

  T check(const Dot<T>& dot) {
    trial.run([&](cudaStream_t stream) { dot(a, b, result, host.a.size(), scratch_, stream); });
    const T sum = result.download()[0];
    expect_none(compare_sum<T>("*result", sum, host.a, host.b, tolerance_));
    trial.expect_work_in_kernels(host.a.size());
    return sum;
  }

  Trial trial;
  Factors<T> host;
  Array<T> a, b, result;

 private:
  static std::string data_text(Data data) {
    const std::string type = std::is_same_v<T, double> ? " doubles" : "";
    return type + (data == Data::ones ? " (all ones)" : data == Data::whole ? "" : " (fractions)");
  }

  Factors<T> make_factors(const Case& c) {
    if (c.data == Data::ones) return {std::vector<T>(c.n, 1), std::vector<T>(c.n, 1)};
    if (c.data == Data::cancelling) return cancelling_factors<T>(trial.random(), c.n);
    return (c.data == Data::whole ? exact_factors<T> : rounded_factors<T>)(trial.random(), c.n);
  }

  void* scratch_;
  double tolerance_;
};

// More elements than the scratch memory has room for partial sums, at one for each 1024. One array
// is both inputs, and is zero but for its two ends.
template <typename T>
void check_vast(const Dot<T>& dot) {
  constexpr std::size_t end = 1000;
  const std::size_t n = fitting(std::size_t{1} << 28, sizeof(T)) + 3;
  Trial trial("n = {}{}", n, std::is_same_v<T, double> ? " doubles" : "");
  const Array<T> result = trial.output<T>("result", 1);
  void* scratch = trial.scratch(workbook::scratch_bytes);
  const workbook::DeviceBuffer<T> in(n);
  const std::vector<T> ones(end, 1);
  CUDA_CHECK(cudaMemset(in.data(), 0, in.bytes()));
  for (T* place : {in.data(), in.data() + n - end}) {
    CUDA_CHECK(cudaMemcpy(place, ones.data(), end * sizeof(T), cudaMemcpyDefault));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
  trial.run([&](cudaStream_t stream) { dot(in.data(), in.data(), result, n, scratch, stream); });
  const T sum = result.download()[0];
  expect(sum == 2 * end,
         {"wrong-sum", fmt::format("*result is {}, but should be {}", sum, 2 * end)});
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
  DotProduct<T> product(c);
  product.check(dot);
  return product.trial.activity();
}

void check_repeatable(const Dot<float>& dot, std::size_t n) {
  DotProduct<float> product({n, Data::cancelling});
  const float first = product.check(dot);
  for (int call = 2; call <= 5; ++call) {
    const float again = product.check(dot);
    expect(again == first,
           {"not-repeatable",
            fmt::format("the first call gives {}, and call {} gives {}", first, call, again),
            product.trial.activity().global_atomic_at});
  }
}

template <typename T>
void check_speed(const Dot<T>& dot, const std::string& shape, Bar bar) {
  const std::size_t n = fitting((std::size_t{256} << 20) / sizeof(T), 2 * sizeof(T));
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
  check_vast(dot);
}

#define INSTANTIATE(T)                                               \
  template Activity check_dot(const Dot<T>&, const Case&);           \
  template void check_speed(const Dot<T>&, const std::string&, Bar); \
  template void check_small_sizes(const Dot<T>&);                    \
  template void check_sizes_for_gpu(const Dot<T>&);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ch03
