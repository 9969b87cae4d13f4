// What the four warps of a warpgroup do together: wgmma and setmaxnreg.
#include "common/simulator/engine/block.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/products.hpp"
#include "common/simulator/isa/instructions/warpgroup_product.hpp"

namespace sim {
namespace {

constexpr u64 warpgroup_size = u64{Block::warps_in_group} * warp_size;
// A multiprocessor has four register files, and a warpgroup has one warp in each.
constexpr int registers_of_file = 1 << 14;
constexpr int fewest_registers = 24;

void check_product(Warp& warp, Lanes lanes) {
  const u64 threads = volume(warp.block().grid().operation->block);
  if (u64{warp_size} * warp.index() >= threads / warpgroup_size * warpgroup_size)
    warp.fault({warp.actor(), first_of(lanes), Problem::part_of_warpgroup, {threads}});
  if (!std::exchange(warp.async.has_wgmma_fence, true))
    warp.context().observers.tell<&Observer::on_misuse>(
        Misuse{warp.actor(), first_of(lanes), Problem::no_wgmma_fence});
}

// A product is the whole warpgroup's. Whoever has waited for it has waited for all four warps.
void wait_for_products(Warp& warp, Lanes lanes, u64 groups_left) {
  std::deque<PendingProduct>& products = warp.async.products;
  const auto is_due = [&] {
    return !products.empty() && warp.async.product_groups - products.front().group > groups_left;
  };
  if (!is_due()) return;
  for (; is_due(); products.pop_front())
    warp.context().observers.tell<&Observer::on_async_end>(
        AsyncEnd{products.front().work, warp.actor(), lanes});
  warp.block().wait_for_warpgroup(warp, lanes);
}

void wgmma(Decoder& decoder) {
  const std::string_view action =
      decoder.expect_any({"mma_async", "fence", "commit_group", "wait_group"});
  decoder.expect_any({"sync"});
  decoder.expect_any({"aligned"});
  gather_warp(decoder);
  if (action == "fence") {
    // PTX does not call it a barrier, but CUTLASS's examples use it as one.
    decoder.emit([](Warp& warp, Lanes lanes) {
      warp.async.has_wgmma_fence = true;
      warp.block().wait_for_warpgroup(warp, lanes);
    });
  } else if (action == "commit_group") {
    decoder.emit([](Warp& warp, Lanes) { ++warp.async.product_groups; });
  } else if (action == "wait_group") {
    decoder.emit([left = decoder.literal(0)](Warp& warp, Lanes lanes) {
      wait_for_products(warp, lanes, left);
    });
  } else {
    decoder.emit([](Warp& warp, Lanes lanes) { check_product(warp, lanes); });
    decoder.emit(WarpgroupProduct(decoder));
  }
}

int registers_of_others(const Warp& warp) {
  const int at_start = std::max(warp.block().grid().kernel->on_card.registers, fewest_registers);
  int total = 0;
  for (const Warp& other : warp.block().warps()) {
    const bool shares_file = (other.index() - warp.index()) % Block::warps_in_group == 0;
    if (&other != &warp && shares_file && other.alive() != 0)
      total += other.async.registers != 0 ? other.async.registers : at_start;
  }
  return total * warp_size;
}

// A warp that asks for more waits until others have given them up.
void set_registers(Decoder& decoder) {
  const bool takes = decoder.expect_any({"inc", "dec"}) == "inc";
  for (const char* modifier : {"sync", "aligned", "u32"}) decoder.expect_any({modifier});
  decoder.emit([takes, count = static_cast<int>(decoder.literal(0))](Warp& warp, Lanes lanes) {
    warp.async.waits_for_registers =
        takes && registers_of_others(warp) + count * warp_size > registers_of_file;
    if (!warp.async.waits_for_registers) return void(warp.async.registers = count);
    warp.note_poll(count);
    warp.branch(warp.present_instruction(), lanes);
    warp.end_turn();
  });
}

}  // namespace

Family warpgroups() { return {{"wgmma", wgmma}, {"setmaxnreg", set_registers}}; }

}  // namespace sim
