// Findings are full of numbers, so a lab writes these without a prefix.
#pragma once

#include "common/support/figures.hpp"

namespace lab {

using sys::count;
using sys::duration;
using sys::figure;

}  // namespace lab
