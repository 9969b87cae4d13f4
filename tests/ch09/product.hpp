// The checks that both exercises share. Each describes its case as a Job.
#pragma once

#include <cuda_fp16.h>

#include "common/grading/grading.hpp"
#include "tests/ch09/reference.hpp"

namespace ch09 {

enum class Data { whole, fractions };

struct Job {
  struct Array {
    std::string name;
    std::size_t offset = 0;  // in elements, from an aligned address
  };

  std::string description;  // continues "With "
  Sides sides;
  Steps left_steps;
  Steps right_steps;
  std::vector<Array> inputs;  // the left factor and the right, or one array that is both
  Array output;
  std::function<void(const __half* left, const __half* right, float* out, cudaStream_t)> call;

  std::size_t length(std::size_t input) const {
    return (input == 0 ? sides.rows : sides.columns) * sides.terms;
  }
  double products() const { return 1.0 * sides.rows * sides.columns * sides.terms; }
};

// A job with random inputs, which can be checked any number of times.
class Product {
 public:
  explicit Product(Job description, Data data = Data::whole);

  grading::Activity check();
  // The answer must reach its share of each rival's speed.
  void expect_speed(const std::vector<grading::Rival>& rivals, double products);

  Job job;
  grading::Trial trial;
  std::vector<std::vector<float>> host;
  std::vector<grading::Array<__half>> inputs;
  grading::Array<float> output;

 private:
  bool is_exact_;
};

// The same check, at any size.
void sample(const Job& job);

void profile_job(const Job& job, double products);

// The tensor cores work out at least three quarters of `products`.
void expect_tensor_cores(const grading::Activity& activity, double products);

}  // namespace ch09
