// The pictures in a profile and in the lessons, as SVG.
#pragma once

#include "common/profiler/model.hpp"
#include "common/profiler/timeline.hpp"

namespace profile {

// Against sectors or banks, above the best that the same bytes could do.
std::string draw_request(const Request& request);

// A multiprocessor's places for warps.
std::string draw_occupancy(const Occupancy& occupancy);

// Empty if the kernel does no floating-point arithmetic.
std::string draw_roofline(const DeviceSpec& gpu, const Counts& counts, double seconds);

std::string draw_timeline(const std::vector<Span>& spans);

}  // namespace profile
