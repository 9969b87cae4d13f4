// The techniques that only this chapter has. Each topic has a section of its lesson.
#pragma once

#include "common/grading/grading.hpp"

namespace ch13 {

// Nothing but tensor copies touches these arrays.
void expect_tensor_copies(const grading::Activity& activity,
                          const std::vector<std::string>& buffers);

// A warp that does not multiply brings these arrays in, and wgmma does the products.
void expect_pipeline(const grading::Activity& activity, const std::vector<std::string>& buffers);

}  // namespace ch13
