#include "common/grading/simulated/footprint.hpp"

#include <algorithm>
#include <bit>

namespace grading {

using namespace sim;

namespace {

constexpr std::size_t most_stores = 384;  // of each kind

}  // namespace

void Footprint::Array::touch(std::size_t first, std::size_t count) {
  while (count > 0) {
    const std::size_t here = std::min(count, 64 - first % 64);
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - here) << first % 64;
    words_reached += std::popcount(mask & ~touched[first / 64]);
    touched[first / 64] |= mask;
    first += here;
    count -= here;
  }
}

void Footprint::follow(const Region& region) {
  arrays_.push_back({&region, zeroed_array<std::uint64_t>(region.size / 256 + 1)});
}

const Footprint::Array& Footprint::array_at(Address address) const {
  return *std::ranges::find(arrays_, address,
                            [](const Array& array) { return array.region->start; });
}

std::optional<std::size_t> Footprint::untouched_byte(Address address, bool is_whole) const {
  const Array& array = array_at(address);
  if (!is_known_ || array.is_copied_or_filled || array.words_reached >= array.words())
    return std::nullopt;
  std::size_t word = is_whole ? 0 : array.words() - 1;
  while (is_whole && array.is_touched(word)) ++word;
  // Where no block of a sample has touched it, that may be the job of those that were left out.
  const bool is_telling = is_whole || (array.words_reached > 0 && !array.is_touched(word));
  return is_telling ? std::optional(4 * word) : std::nullopt;
}

std::vector<std::size_t> Footprint::final_bytes(Address address) const {
  const Array& array = array_at(address);
  return is_known_ && launches_ == 1 && !array.has_atomics ? array.stores
                                                           : std::vector<std::size_t>();
}

void Footprint::on_start(const Operation& operation) {
  launches_ += operation.kernel.empty() ? 0 : 1;
  blocks_started_ = 0;
  blocks_finished_before_ = simulation().progress().blocks;
  for (Array& array : arrays_) {
    array.most_by_one_block = 0;
    array.stores.clear();
  }
}

void Footprint::on_block_start(const BlockStart& start) {
  ++blocks_started_;
  for (Array& array : arrays_) {
    array.words_by_slot.resize(std::max(array.words_by_slot.size(), start.slot + 1));
    array.words_by_slot[start.slot] = 0;
  }
}

void Footprint::on_access(const Access& access) {
  const auto array = std::ranges::find(arrays_, access.region, &Array::region);
  if (array == arrays_.end() || access.kind.completes_async_copy) return;
  const auto offset = [&](int lane) { return access.addresses[lane] - access.region->start; };
  const std::size_t words = (access.width + 3) / 4;
  const std::size_t all_words = words * std::popcount(access.lanes);
  if (access.pattern == Access::Pattern::contiguous && access.width >= 4) {
    array->touch(offset(first_of(access.lanes)) / 4, all_words);
  } else {
    for (const int lane : EachLane{access.lanes}) array->touch(offset(lane) / 4, words);
  }
  array->most_by_one_block =
      std::max(array->most_by_one_block, array->words_by_slot[access.by.slot] += all_words);
  array->has_atomics = array->has_atomics || (access.kind.reads && access.kind.writes);
  if (!access.kind.writes) return;
  // The first stores are kept, and the latest, which a loop makes in its last round.
  std::vector<std::size_t>& stores = array->stores;
  if (stores.size() == 2 * most_stores)
    stores.erase(stores.begin() + most_stores, stores.end() - most_stores / 4);
  stores.insert(stores.end(), {offset(first_of(access.lanes)), offset(last_of(access.lanes))});
}

void Footprint::on_transfer(const Transfer& transfer) {
  const auto array = std::ranges::find(arrays_, transfer.region, &Array::region);
  if (array != arrays_.end()) array->is_copied_or_filled = true;
}

void Footprint::on_end(const Operation& operation) {
  if (operation.kernel.empty()) return;
  is_known_ = is_known_ && blocks_started_ > 0 &&
              simulation().progress().blocks - blocks_finished_before_ == blocks_started_;
  const auto left_out = static_cast<double>(volume(operation.grid) - blocks_started_);
  for (Array& array : arrays_) {
    array.words_reached +=
        static_cast<std::uint64_t>(std::min(left_out * static_cast<double>(array.most_by_one_block),
                                            static_cast<double>(array.words())));
  }
}

}  // namespace grading
