// Drawings of lanes and warps.
#include <fmt/format.h>

#include <set>

#include "common/profiler/drawings.hpp"
#include "common/profiler/svg.hpp"
#include "common/simulator/include/counts.hpp"

namespace profile {
namespace {

constexpr double left = Svg::margin;
constexpr double span = Svg::width - 2 * Svg::margin;
constexpr double cell = span / 32;

std::string counted(std::size_t count, const std::string& one, const std::string& many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

// The sectors or the words that the lanes touch.
std::set<std::int64_t> units_of(const Request& request, int bytes) {
  std::set<std::int64_t> units;
  for (const std::int64_t offset : request.offsets) {
    for (int at = 0; offset != Request::idle && at < request.width; ++at)
      units.insert((offset + at) / bytes);
  }
  return units;
}

Request packed(Request request) {
  std::set<std::int64_t> used(request.offsets.begin(), request.offsets.end());
  used.erase(Request::idle);
  for (std::int64_t& offset : request.offsets) {
    if (offset != Request::idle)
      offset = request.width * std::distance(used.begin(), used.find(offset));
  }
  return request;
}

// `target` says where in the next row a lane's offset lies.
template <typename Target>
void draw_lanes(Svg& svg, const Request& request, double top, Target target) {
  for (std::size_t lane = 0; lane < request.offsets.size(); ++lane) {
    const double x = left + cell * static_cast<double>(lane);
    const std::int64_t offset = request.offsets[lane];
    svg.box(x, top, cell, cell, offset == Request::idle ? "plain" : "a",
            fmt::format("lane {}", lane));
    if (offset != Request::idle) svg.line(x + cell / 2, top + cell, target(offset), top + 54);
  }
}

// These return the height that they have used.
double draw_sectors(Svg& svg, const Request& request, const std::string& heading, double top,
                    double sector_width) {
  const std::set<std::int64_t> sectors = units_of(request, sector_bytes);
  const double byte = (sector_width - 2) / sector_bytes;
  const auto x_of = [&](std::int64_t offset) {
    return left +
           sector_width * static_cast<double>(
                              std::distance(sectors.begin(), sectors.find(offset / sector_bytes))) +
           byte * static_cast<double>(offset % sector_bytes);
  };
  svg.text(left, top + 16, heading + ": 32 lanes, " + counted(sectors.size(), "sector", "sectors"),
           "bold");
  for (const std::int64_t sector : sectors)
    svg.box(x_of(sector * sector_bytes), top + 80, sector_width - 2, 22, "plain");
  for (const std::int64_t offset : request.offsets) {
    if (offset != Request::idle) svg.box(x_of(offset), top + 80, byte * request.width, 22, "b");
  }
  draw_lanes(svg, request, top + 26,
             [&](std::int64_t offset) { return x_of(offset) + byte * request.width / 2; });
  svg.text(left, top + 120,
           fmt::format("{} of the {} bytes are wanted", units_of(request, 1).size(),
                       sectors.size() * sector_bytes),
           "small");
  return 134;
}

double draw_banks(Svg& svg, const Request& request, const std::string& heading, double top) {
  std::array<int, banks> depths{};
  for (const std::int64_t word : units_of(request, word_bytes)) ++depths[word % banks];
  const int passes = std::ranges::max(depths);
  const double height = std::min(cell, 128.0 / passes);
  svg.text(left, top + 16, heading + ": 32 lanes, " + counted(passes, "pass", "passes"), "bold");
  for (int bank = 0; bank < banks; ++bank) {
    svg.box(left + cell * bank, top + 80, cell, height * passes, "plain",
            fmt::format("bank {}", bank));
    for (int word = 0; word < depths[bank]; ++word)
      svg.box(left + cell * bank, top + 80 + height * word, cell, height, "b");
  }
  draw_lanes(svg, request, top + 26, [](std::int64_t offset) {
    const std::int64_t bank = offset / word_bytes % banks;
    return left + cell * (static_cast<double>(bank) + 0.5);
  });
  svg.text(left, top + 98 + height * passes, "Each column is a bank, and serves one word in a pass",
           "small");
  return 112 + height * passes;
}

}  // namespace

std::string draw_request(const Request& request) {
  const double sector_width =
      span / std::max<double>(4, static_cast<double>(units_of(request, sector_bytes).size()));
  Svg svg;
  double top = 8;
  for (const auto& [shown, heading] :
       {std::pair(request, "This request"), std::pair(packed(request), "The ideal")}) {
    top += request.is_shared ? draw_banks(svg, shown, heading, top)
                             : draw_sectors(svg, shown, heading, top, sector_width);
  }
  return svg.finish(request.is_shared ? "A warp's request, against the banks"
                                      : "A warp's request, against sectors",
                    top);
}

std::string draw_occupancy(const Occupancy& occupancy) {
  const double warp = span / occupancy.most_warps;
  Svg svg;
  svg.text(left, 24,
           fmt::format("{} of {}: {:.0f}% occupancy", counted(occupancy.blocks, "block", "blocks"),
                       counted(occupancy.warps_in_block, "warp", "warps"), 100 * occupancy.share()),
           "bold");
  for (int place = 0; place < occupancy.most_warps; ++place) {
    const int block = place / occupancy.warps_in_block;
    const char* style = block % 2 == 0 ? "a" : "b";
    svg.box(left + warp * place, 34, warp, 22, block < occupancy.blocks ? style : "plain");
  }
  svg.text(left, 76, "Each box is a place for one warp on a multiprocessor", "small");
  return svg.finish("Blocks on a multiprocessor", 90);
}

}  // namespace profile
