// Bulk copies and reductions, st.async and red.async.
#include "tests/runtime/questions/hopper/setup.hpp"

namespace questions::bulk_copies {

constexpr size_t all_tiles = size_t{cluster_blocks} * tile_bytes;
constexpr std::uint16_t all_blocks = (1 << cluster_blocks) - 1;

// Calls ask(name, format) for each instruction whose name starts with `prefix`.
Answer for_each_of(const char* prefix, void (*ask)(const std::string&, const Format&)) {
  for (const std::string name : copy_instructions()) {
    if (name.starts_with(prefix)) ask(name, format_of(name.substr(name.rfind('.') + 1)));
  }
  return cudaDeviceSynchronize();
}

void reduce_into_global(const std::string& name, const Format& format) {
  const auto [olds, operands] = pairs_of(format);
  const Copy copy{.outside = upload(olds), .bytes = static_cast<int>(olds.size())};
  run_copy(name, copy, operands);
  answer_reduction(name, format, download(copy.outside, olds.size()));
}

// Each block sends one element or vector for each thread. The blocks share the pairs between them.
void send_to_next(const std::string& name, const Format& format) {
  const size_t vector = name.find(".v");
  const int sent = copy_threads * format.bytes * (vector == name.npos ? 1 : name[vector + 2] - '0');
  const auto [olds, operands] = pairs_of(format);
  Bytes tiles = random_bytes(all_tiles, 1);
  Bytes outboxes = random_bytes(all_tiles, 2);
  const size_t share = olds.size() / cluster_blocks;
  for (size_t block = 0; block < cluster_blocks; ++block) {
    std::memcpy(&outboxes[block * tile_bytes], &operands[block * share], share);
    std::memcpy(&tiles[(block + 1) % cluster_blocks * tile_bytes], &olds[block * share], share);
  }
  const Copy copy{.outboxes = upload(outboxes), .bytes = sent, .receivers = all_blocks};
  answer_checksum(name, run_copy(name, copy, tiles));
}

QUESTION(copies) {
  const Bytes tile = random_bytes(tile_bytes, 1);
  const Bytes tiles = random_bytes(all_tiles, 2);
  std::uint8_t* global = upload(random_bytes(all_tiles, 3));
  Copy copy{.outboxes = global, .outside = global + 48, .bytes = 1040, .tile_offset = 16};
  copy.receivers = 1;
  answer_checksum("load", run_copy("load", copy, tile));
  copy.receivers = 0b1101;
  answer_checksum("multicast", run_copy("multicast", copy, tiles));
  copy.receivers = all_blocks;
  answer_checksum("send", run_copy("send", copy, tiles));
  copy.receivers = 0;
  run_copy("store", copy, tile);
  answer_checksum("store", download(global, all_tiles));
  return cudaDeviceSynchronize();
}

QUESTION(into_global) { return for_each_of("bulk.", reduce_into_global); }
QUESTION(into_shared) { return for_each_of("send.", send_to_next); }
QUESTION(by_threads) {
  return {for_each_of("st.", send_to_next), for_each_of("red.", send_to_next)};
}

}  // namespace questions::bulk_copies
