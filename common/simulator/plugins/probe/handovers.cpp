#include "common/simulator/plugins/probe/handovers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

namespace profile {

std::uint64_t Handovers::Ticket::value() const {
  std::uint64_t present = 0;
  std::memcpy(&present, counter, width);
  return present;
}

void Handovers::Ticket::set(std::uint64_t value) const { std::memcpy(counter, &value, width); }

bool Handovers::follow(const sim::Access& access, std::size_t block, std::size_t line,
                       double cycles) {
  using Kind = sim::AccessKind;
  const bool is_first_access = blocks_.empty() || blocks_.rbegin()->first < block;
  // One lane's plain store may be a message too.
  const bool is_plain = access.kind.strength == Kind::Strength::weak && !access.kind.bypasses_l1 &&
                        !(access.kind.writes && std::has_single_bit(access.lanes));
  if (is_plain && !is_first_access) return false;
  Block& own = blocks_[block];
  if (is_plain) return false;

  if (access.kind.update == Kind::Update::count && !access.kind.rounds &&
      std::has_single_bit(access.lanes) && access.changed != 0) {
    std::byte* counter = access.region->bytes + access.position(sim::first_of(access.lanes));
    if (is_first_access) {
      own.ticket = {counter, access.width, access.by.warp};
    } else if (own.ticket && own.ticket->counter == counter) {
      if (own.ticket->warp != access.by.warp) own.ticket.reset();
      if (own.ticket && hold != Hold::never) return is_held = true;
    }
  }
  if (access.kind.writes && (access.changed != 0 || !access.kind.reads)) {
    for (const int lane : sim::EachLane{access.lanes})
      messages_[access.addresses[lane]] = {block, cycles - own.first_wait.value_or(cycles)};
    return false;
  }
  return access.kind.update != Kind::Update::compare_and_swap &&
         follow_read(access, block, line, cycles);
}

bool Handovers::follow_read(const sim::Access& access, std::size_t block, std::size_t line,
                            double cycles) {
  Block& own = blocks_[block];
  const Message* nearest = nullptr;
  std::set<std::size_t> senders;
  for (const int lane : sim::EachLane{access.lanes}) {
    const auto found = messages_.find(access.addresses[lane]);
    if (found == messages_.end() || found->second.block >= block) continue;
    senders.insert(found->second.block);
    if (nearest == nullptr || found->second.block > nearest->block) nearest = &found->second;
  }
  if (nearest == nullptr || own.first_wait) return false;
  own.first_wait = cycles;
  own.depth = blocks_[nearest->block].depth + 1;
  ++waits_;
  sums_.length = std::max(sums_.length, own.depth);
  sums_.parallel += static_cast<double>(block - nearest->block);
  sums_.lanes = std::max(sums_.lanes, static_cast<double>(senders.size()));
  sums_.hop_cycles = std::max(sums_.hop_cycles, nearest->cycles);
  sums_.line = line;
  return is_held = hold == Hold::at_wait_too;
}

std::optional<Handovers::Ticket> Handovers::ticket_of(std::size_t block) const {
  return blocks_.contains(block) ? blocks_.at(block).ticket : std::nullopt;
}

bool Handovers::has_waited(std::size_t block) const {
  return blocks_.contains(block) && blocks_.at(block).first_wait;
}

Chain Handovers::chain(double blocks_in_grid) const {
  Chain chain = sums_;
  chain.parallel = std::round(sums_.parallel / waits_);
  // A chain that has not ended in the sample is taken to go through the whole grid.
  if ((chain.length + 1) * chain.parallel > static_cast<double>(blocks_.size())) {
    if (chain.lanes + 1 >= chain.length && chain.lanes > 1) chain.lanes = sim::warp_size;
    chain.length = blocks_in_grid / chain.parallel;
  }
  return chain;
}

}  // namespace profile
