// Time products of square matrices, with the tensor cores and without.
#include "chapters/ch09/contract.hpp"
#include "chapters/ch09/lab/halves.hpp"
#include "common/grading/cublas.hpp"
#include "tests/ch09/rivals.hpp"

namespace ch09 {
namespace {

using namespace lab;
using Kind = Halves::Kind;

// Both factors, as halves and as floats, and the product.
constexpr std::size_t bytes_each = 2 * sizeof(__half) + 3 * sizeof(float);

void sweep(const std::string& series, Kind kind,
           const std::function<Timing(const Halves&)>& measure) {
  const std::size_t room = fitting(1 << 26, bytes_each);
  for (std::size_t n = room < 1 << 16 ? 16 : 128; n * n <= room; n *= 2) {
    const Timing timing = measure(Halves(kind, n, n));
    record(series, n, timing);
    if (timing.is_long()) break;
  }
}

Timing time_in_floats(const Halves& square) {
  const DeviceBuffer<float> a = widened(square.left);
  const DeviceBuffer<float> b = widened(square.right);
  const auto n = static_cast<int>(square.side);
  const float one = 1;
  const float zero = 0;
  const auto sgemm = [&] {
    grading::require(
        cublasSgemm(grading::cublas_on(stream(), CUBLAS_POINTER_MODE_HOST),
                    CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b.data(), n,
                    a.data(), n, &zero, square.product.data(), n));
  };
  return time(square.checked(sgemm, library_tolerance));
}

void matmul() {
  sweep("matmul", Kind::matmul, [](const Halves& square) {
    return time(square.task(workbook::matmul));
  });
}

void half_gram() {
  sweep("half_gram", Kind::gram, [](const Halves& square) {
    return time(square.task(workbook::half_gram));
  });
}

void cublas() {
  sweep("cuBLAS, floats", Kind::matmul, time_in_floats);
  sweep("cuBLAS, halves", Kind::matmul, [](const Halves& square) {
    return time(square.task(library_matmul, library_tolerance));
  });
}

Sentences finding(const Results& results) {
  const Series floats = results["cuBLAS, floats"];
  const Series halves = results["cuBLAS, halves"];
  const auto teraflops = [](const Point& point) {
    return figure(2e-12 * point.x * point.x * point.x / point.value);
  };
  const Point simple = (results["matmul"] / floats).last();
  const Point staged = (results["half_gram"] / halves).last();
  return {
      say("At n = {}, cuBLAS reaches {} TFLOP/s on floats, and {} on halves.",
          {count(halves.last().x), teraflops(floats.last()),
           teraflops(halves.last())}),
      say("At n = {}, matmul reaches {} TFLOP/s, and takes {} times as long "
          "as cuBLAS does on floats.",
          {count(simple.x), teraflops(results["matmul"].last()),
           figure(simple.value)}),
      say("At n = {}, half_gram needs about half of the products, and takes "
          "{} times as long as cuBLAS does on halves.",
          {count(staged.x), figure(staged.value)})};
}

const Lab experiment({.number = 1,
                      .name = "squares",
                      .title = "Products of n by n matrices",
                      .x = {"n", Scale::log2},
                      .parts = {{"matmul", matmul},
                                {"half_gram", half_gram},
                                {"cuBLAS", cublas}},
                      .finding = finding});

}  // namespace
}  // namespace ch09
