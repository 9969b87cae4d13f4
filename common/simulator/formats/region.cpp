#include "common/simulator/include/region.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sim {
namespace {

std::string subscripts(std::int64_t index, const std::vector<std::size_t>& extents) {
  std::string inner;
  for (std::size_t level = extents.size(); level > 1 && index >= 0; --level) {
    const auto extent = std::max<std::int64_t>(static_cast<std::int64_t>(extents[level - 1]), 1);
    inner.insert(0, fmt::format("[{}]", index % extent));
    index /= extent;
  }
  return fmt::format("[{}]{}", index, inner);
}

}  // namespace

std::string Region::spell(Address address, std::size_t count) const {
  const auto offset = static_cast<std::int64_t>(address - start);
  if (shape.is_scalar && holds(address, count)) return name;
  if (shape.element_size <= 1) return fmt::format("byte {} of {}", offset, name);
  const auto element = static_cast<std::int64_t>(shape.element_size);
  // Rounds down, which plain division does not do before the start.
  const auto index = [&](std::int64_t byte) {
    return (byte - (byte < 0 ? element - 1 : 0)) / element;
  };
  const std::int64_t first = index(offset);
  const std::int64_t last = index(offset + static_cast<std::int64_t>(count) - 1);
  if (!is_named_as_in_code()) return fmt::format("element {} of {}", first, name);
  if (first == last) return name + subscripts(first, shape.extents);
  return fmt::format("{0}{1} to {0}{2}", name, subscripts(first, shape.extents),
                     subscripts(last, shape.extents));
}

std::string Region::extent() const {
  if (shape.element_size <= 1 || size % shape.element_size != 0) return counted(size, "byte");
  if (shape.extents.size() > 1 && shape.extents[0] != 0) {
    return fmt::format("{} elements", fmt::join(shape.extents, " by "));
  }
  return counted(size / shape.element_size, "element");
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace sim
