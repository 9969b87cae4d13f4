// What an atomic or a reducing copy does to a value in memory.
#pragma once

#include "common/simulator/isa/instructions/compute.hpp"

namespace sim {

// From the old value, the operands, and whether the memory is shared.
using UpdateFunction = std::function<u64(u64, u64, u64, bool)>;

// The name is PTX's, such as "add". Empty if the type does not have that operation. An atomic
// addition of floats in global memory flushes subnormals, but most copies do not.
UpdateFunction update_function(std::string_view name, Type type, bool flushes = true);

}  // namespace sim
