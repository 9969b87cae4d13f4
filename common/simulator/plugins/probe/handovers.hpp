// Follows what blocks pass to each other through global memory: tickets, and values that they wait
// for. Blocks are given by the order in which they started.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "common/simulator/include/observer.hpp"
#include "common/simulator/include/profile_records.hpp"

namespace profile {

class Handovers {
 public:
  // A counter that a block adds to before it does anything else, to learn which work is its own.
  struct Ticket {
    std::byte* counter = nullptr;
    std::size_t width = 0;
    int warp = 0;

    std::uint64_t value() const;
    void set(std::uint64_t value) const;
  };
  enum class Hold { never, at_second_ticket, at_wait_too };

  // Returns whether the block must stop here.
  bool follow(const sim::Access& access, std::size_t block, std::size_t line, double cycles);

  std::optional<Ticket> ticket_of(std::size_t block) const;
  bool has_waited(std::size_t block) const;
  bool have_any_waited() const { return waits_ > 0; }
  // With no kind, since only an experiment can tell that.
  Chain chain(double blocks_in_grid) const;

  Hold hold = Hold::never;
  bool is_held = false;

 private:
  struct Block {
    std::optional<Ticket> ticket = {};
    std::optional<double> first_wait = {};  // in cycles
    double depth = 1;                       // of the longest chain that ends here
  };
  struct Message {
    std::size_t block;
    double cycles;  // since that block's first wait
  };

  bool follow_read(const sim::Access& access, std::size_t block, std::size_t line, double cycles);

  std::map<std::size_t, Block> blocks_;
  std::unordered_map<sim::Address, Message> messages_;
  double waits_ = 0;
  Chain sums_ = {.parallel = 0};
};

}  // namespace profile
