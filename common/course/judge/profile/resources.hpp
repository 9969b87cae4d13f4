// Asks ptxas what each kernel needs on a card.
#pragma once

#include <map>

#include "common/course/judge/catalog.hpp"
#include "common/profiler/model.hpp"

namespace tool {

// By symbol. Throws if the PTX is too new for the card.
std::map<std::string, profile::Resources> resources_in(const Toolchain& tools, const Path& ptx,
                                                       const profile::DeviceSpec& gpu);

}  // namespace tool
