// The container in which nvcc embeds an object's device code: a header, and then entries.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace sim::ptx {

enum class EntryKind : std::uint16_t { ptx = 1, cubin = 2 };

// Those of that kind that are not compressed.
std::vector<std::string_view> entries_in(const char* container, EntryKind kind);

}  // namespace sim::ptx
