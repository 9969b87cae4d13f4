// How far is a long sum of positive products from the same sum in double?
#include "chapters/ch09/contract.hpp"
#include "chapters/ch09/lab/halves.hpp"

namespace ch09 {
namespace {

using namespace lab;

constexpr std::size_t side = 16;

double as_double(double value) { return value; }
double as_double(__half value) { return __half2float(value); }

// The factors, on both sides of the link.
class Sums {
 public:
  explicit Sums(std::size_t terms)
      : device(Halves::Kind::matmul, side, terms, 0),
        a_(to_host(device.left.data(), side * terms)),
        b_(to_host(device.right.data(), side * terms)) {}

  // One running sum, which is rounded to a Total after each term.
  template <typename Total>
  double running(std::size_t entry) const {
    Total total{};
    for (std::size_t t = 0; t < device.terms; ++t) {
      const float product = __half2float(a_[entry / side * device.terms + t]) *
                            __half2float(b_[t * side + entry % side]);
      total = static_cast<Total>(as_double(total) + product);
    }
    return as_double(total);
  }

  // The mean over the entries of a diagonal.
  double error_of(const std::function<double(std::size_t)>& sum) const {
    double errors = 0;
    for (std::size_t entry = 0; entry < side * side; entry += side + 1) {
      errors += std::abs(sum(entry) / running<double>(entry) - 1);
    }
    return errors / side;
  }

  const Halves device;

 private:
  std::vector<__half> a_;
  std::vector<__half> b_;
};

std::vector<std::size_t> lengths() {
  return sizes(16, fitting(side << 16) / side, 4);
}

void on_tensor_cores() {
  for (const std::size_t k : lengths()) {
    const Sums sums(k);
    run_verified(sums.device.task(workbook::matmul));
    const std::vector<float> c =
        to_host(sums.device.product.data(), side * side);
    record("matmul", k, sums.error_of([&](std::size_t i) { return c[i]; }));
  }
}

void on_cpu() {
  for (const std::size_t k : lengths()) {
    const Sums sums(k);
    record("CPU, in a half", k, sums.error_of([&](std::size_t i) {
      return sums.running<__half>(i);
    }));
    record("CPU, in a float", k, sums.error_of([&](std::size_t i) {
      return sums.running<float>(i);
    }));
  }
}

Sentences finding(const Results& results) {
  const Point half = results["CPU, in a half"].last();
  const Point tensor = results["matmul"].last();
  return {
      say("At k = {}, a sum that is kept in a half is off by {}%.",
          {count(half.x), figure(100 * half.value)}),
      say("At k = {}, matmul is off by {} of the sum, which is {} times as "
          "much as a running sum in a float on the CPU.",
          {count(tensor.x), figure(tensor.value),
           figure(tensor.value / results["CPU, in a float"].at(tensor.x))})};
}

const Lab experiment({.number = 2,
                      .name = "long_sums",
                      .title = "The error of a sum of k products",
                      .x = {"k", Scale::log2},
                      .value = {"relative error", Scale::log10},
                      .parts = {{"matmul", on_tensor_cores},
                                {"the CPU", on_cpu}},
                      .finding = finding});

}  // namespace
}  // namespace ch09
