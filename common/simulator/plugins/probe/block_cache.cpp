#include "common/simulator/plugins/probe/block_cache.hpp"

#include <cmath>
#include <utility>

namespace profile {

BlockCache::Misses BlockCache::touch(const sim::Access& access,
                                     std::span<const std::uint64_t> addresses,
                                     const Visitor& visitor) {
  constexpr std::uint64_t dram_page = 2048;
  const bool is_scattered =
      addresses.size() > 1 && addresses.back() - addresses.front() > addresses.size() * dram_page;
  const bool uses_l1 = !access.kind.writes && !access.kind.bypasses_l1;
  const double position = visitor.position;
  Misses misses;
  std::uint64_t latest_sector = UINT64_MAX;
  std::uint64_t latest_missed_line = UINT64_MAX;
  Piece* piece = nullptr;
  for (const std::uint64_t address : addresses) {
    if (std::exchange(latest_sector, address / sector_bytes) != address / sector_bytes) {
      const auto [entry, is_new] = pieces_.try_emplace(address / piece_bytes);
      piece = &entry->second;
      const double distance = std::abs(position - piece->position);
      if (is_new || distance > reach_.l2) {
        piece->fetch = fetches_.size();
        fetches_.push_back(
            {entry->first, access.region, visitor.line, visitor.weight, is_scattered});
      }
      if (distance > reach_.l1) piece->is_in_l1 = {};
      const bool hits = std::exchange(piece->is_in_l1[latest_sector % 2], true) && uses_l1;
      // Which warp of a block is the first to ask is a matter of chance.
      if (!hits || piece->warp != visitor.warp) ++visitor.position;
      piece->position = position;
      piece->warp = visitor.warp;
      misses.sectors += hits ? 0 : 1;
      if (!hits && std::exchange(latest_missed_line, address / line_bytes) != address / line_bytes)
        ++misses.lines;
    }
    Fetch& fetch = fetches_[piece->fetch];
    const std::uint64_t bytes = ((std::uint64_t{1} << access.width) - 1) << address % piece_bytes;
    fetch.is_read = fetch.is_read || (access.kind.reads && (fetch.written & bytes) != bytes);
    if (access.kind.writes) fetch.written |= bytes;
  }
  return misses;
}

}  // namespace profile
