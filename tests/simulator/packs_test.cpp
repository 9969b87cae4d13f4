// The race detector keeps one stamp for a pack of 16 bytes where it can. That must change nothing.
#include <random>

#include "common/simulator/checks/races/races.hpp"
#include "tests/simulator/script.hpp"

using namespace script;

namespace {

// Plays random accesses and barriers. Those that come a word at a time never make a pack.
class RandomKernel : public Script<Races> {
 public:
  RandomKernel(unsigned seed, bool word_by_word) : random_(seed), word_by_word_(word_by_word) {
    const Region& region = seed % 2 == 0 ? data : tile;
    // Beside work on another stream, reads take no short cut.
    if (word_by_word) {
      end();
      const Operation& unrelated = enqueue("kernel unrelated", 2);
      const Operation& tested = enqueue("kernel tested", 3);
      start(unrelated);
      end();
      start(tested);
    }
    for (const std::size_t block : {0, 1}) begin_round(block);
    for (int step = 0; step < 12; ++step) {
      const Actor by = actor({below(2), static_cast<int>(below(2)) * warp_size});
      const unsigned choice = below(12);
      if (choice == 0) begin_round(by.block);
      if (choice == 1) check.on_warp_call({by, all_lanes});
      if (choice == 2) check.on_warp_call({by, 0x0f0f3333, WarpCall::Kind::sync, false});
      if (choice > 2) access(by, choice > 8 ? store : load, region);
    }
  }

  std::vector<std::string> reports() const {
    std::vector<std::string> all;
    all.reserve(hazards.size());
    for (const Diagnostic& hazard : hazards) {
      all.push_back(message_of(hazard) + " at " + std::to_string(hazard.where[0].line) + " and " +
                    std::to_string(hazard.others[0][0].line));
    }
    return all;
  }

 private:
  unsigned below(unsigned limit) { return random_() % limit; }

  // Writes to both ends of the tile keep reads from being put off, which would change their order.
  void begin_round(std::size_t block) {
    barrier(block);
    warp({block}, 3, store, tile, 0, tile.size - 4);
  }

  void access(const Actor& by, const AccessKind& kind, const Region& region) {
    const std::uint32_t width = 1U << below(5);
    const Lanes lanes = below(4) == 0 ? random_() | 1 : all_lanes >> below(4) * 8;
    const unsigned offset = below(3) * std::max(width, 8U);
    PerLane<Address> addresses;
    for (int lane = 0; lane < warp_size; ++lane)
      addresses[lane] = region.start + (offset + lane * width) % region.size;
    const auto tell = [&](Lanes some, std::uint32_t bytes) {
      check.on_access({by, kind, &region, some, kind.writes ? some : 0, bytes,
                       Access::Pattern::scattered, addresses.data(), memory.data()});
    };
    if (!word_by_word_) return tell(lanes, width);
    for (const int lane : EachLane{lanes}) {
      for (std::uint32_t byte = 0; byte < width; byte += 4, addresses[lane] += 4)
        tell(lane_bit[lane], std::min(width, 4U));
    }
  }

  std::mt19937 random_;
  bool word_by_word_;
};

}  // namespace

TEST_CASE("accesses to whole packs have the same races as accesses to their words") {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    CAPTURE(seed);
    REQUIRE(RandomKernel(seed, false).reports() == RandomKernel(seed, true).reports());
  }
}
