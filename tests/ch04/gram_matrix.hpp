// What the tests of this chapter share.
#pragma once

#include <vector>

#include "common/grading/grading.hpp"

namespace ch04 {

using Gram = void (*)(const float* x, float* gram, std::size_t cases, int variables, cudaStream_t);

enum class Data {
  whole,      // every entry must be exact
  primes,     // as must these, which can be checked by hand
  fractions,  // every entry must be within the contract's tolerance
};

struct Case {
  std::size_t cases;
  std::size_t variables;
  Data data = Data::whole;
  std::size_t x_offset = 0;  // in elements, past a 256-byte boundary
  std::size_t gram_offset = 0;
};

grading::Activity check_gram(Gram gram, const Case& c);

// Tiny shapes, 1000 by 3, and shapes either side of every tile size up to `most_variables`.
void check_small_shapes(Gram gram, std::size_t most_variables);

// All that a search needs, for shapes up to these limits.
grading::Search search_of(Gram gram, std::size_t most_cases, std::size_t most_variables);

// The far corner of the matrix is a copy of the opposite one, and not computed on its own.
void check_mirrored(Gram gram, const Case& c);

// The cases are spread over more than one block.
void expect_split_cases(const grading::Activity& activity);

// A `library_share` of 0 leaves cuBLAS out.
void check_speed(Gram gram, Case c, double library_share);

void check_chosen_case(Gram gram, std::size_t most_cases, std::size_t most_variables);

// At each of the shapes, or at the one that the student chooses.
void profile_gram(Gram gram, std::vector<Case> shapes, std::size_t most_cases,
                  std::size_t most_variables);

}  // namespace ch04
