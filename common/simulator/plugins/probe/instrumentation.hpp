// Decodes a kernel again, with instructions that report to a meter.
#pragma once

#include "common/simulator/isa/decoder/module.hpp"
#include "common/simulator/plugins/probe/meter.hpp"

namespace profile {

// For a copy of the process: the kernel is never freed. It has the arguments of `original`.
sim::Kernel& instrumented(sim::Module& module, std::string_view symbol, const sim::Kernel& original,
                          Meter& meter, bool skips_loops);

}  // namespace profile
