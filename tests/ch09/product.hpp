// What the tests of this chapter share.
#pragma once

#include "chapters/ch09/contract.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch09/diagnosis.hpp"
#include "tests/ch09/topics.hpp"

namespace ch09 {

// Up to 60, a product is too long for a half, and yet 16 of them cannot make it infinite.
inline grading::Input<__half, float> factor(grading::Case& c, const std::string& name,
                                            std::size_t lines, std::size_t terms) {
  int major = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
  // An answer may build for such a card, by leaving out its kernel's body.
  if (major < 7) grading::give_up("this card has no tensor cores");
  return c.input<__half, float>(name, lines * terms, matrix_factor(c, terms, 0x1p22, 60, 9));
}

// `needed` counts multiply-adds. At best, the tensor cores do 16 in the time of an ordinary one.
inline void check_product(grading::Case& c, const grading::Output<float>& out,
                          grading::Product right,
                          const std::vector<grading::Output<__half>>& inputs, double needed,
                          const grading::Call& call) {
  std::size_t input_elements = 0;
  for (const auto& input : inputs) input_elements += input.size;
  c.needs({static_cast<double>(2 * input_elements + 4 * out.size), needed / 16});
  c.rate(2e-9 * needed, "GFLOP/s");
  c.call(call);
  for (const auto& input : inputs) c.expect_read(input);
  right.tolerance = 0x1p-8;
  expect_product(c, out, right, [&](const std::vector<float>& actual, grading::Entry wrong) {
    return diagnose(out.name, actual, right, wrong, is_telling(c.shape().pattern));
  });
}

}  // namespace ch09
