// The memory that a copy, a fill or a library is given: what kind it is, and whether it will do.
#pragma once

#include "common/simulator/driver/device.hpp"

namespace sim {

bool is_pageable(Device& device, const Pitched& side);
bool is_managed(Device& device, const Pitched& side);
bool is_on_device(Device& device, const Pitched& side);
Address start_of_row(const Pitched& side, const Box& box, std::size_t row);

// Refuses a range that leaves its allocation, or that should be the device's and is pageable.
void check_range(Device& device, const Pitched& side, const Box& box, bool for_device,
                 const char* role);
void check_copy(Device& device, const Copy& copy);

}  // namespace sim
