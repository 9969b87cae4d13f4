#include "chapters/ch09/contract.hpp"
#include "chapters/ch09/lab/halves.hpp"
#include "tests/ch09/rivals.hpp"

namespace ch09 {
namespace {

using namespace lab;

Comparison beside_cublas(std::size_t cases, std::size_t variables) {
  while (variables * variables > settings().max_size) variables /= 2;
  // Halves are made from as many floats.
  const std::size_t room =
      fitting(cases * variables, sizeof(__half) + sizeof(float));
  while (cases * variables > room) cases /= 2;

  const Halves x(Halves::Kind::gram, variables, cases);
  // The limit for FLOPs is that of the ordinary cores, so it is left out.
  const Needs needs{.bytes = 1.0 * (x.left.bytes() + x.product.bytes())};
  return compare(count(cases) + " × " + count(variables),
                 x.task(workbook::half_gram), "cublasGemmEx",
                 x.task(library_gram, library_tolerance), needs);
}

BenchRow row(std::size_t cases, std::size_t variables, double target) {
  return {"half_gram", target, [=] { return beside_cublas(cases, variables); }};
}

const Bench rows{row(1 << 22, 32, 1.3),   row(1 << 20, 128, 1.25),
                 row(1 << 16, 1024, 0.9), row(1 << 14, 4096, 1.0),
                 row(100'003, 1001, 1.0), row(1'000'003, 50, 1.0)};

}  // namespace
}  // namespace ch09
