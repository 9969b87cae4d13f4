// Reports a use of the registers that a wgmma has, before the wait for it.
//
// nvcc copies such registers freely, and ptxas makes the copies one register again. So a mov is no
// use: it passes the mark on. Code built with -G keeps them in memory, and is not watched.
#pragma once

#include <unordered_map>

#include "common/simulator/isa/decoder/decoder.hpp"

namespace sim {

class RegistersInFlight : public Pass {
 public:
  void begin_function(const Decoding& decoding) override;
  void after_instruction(Decoder& decoder, std::size_t statement) override;

 private:
  struct Mark {
    std::uint64_t product = 0;  // the id of the latest to have the register
    bool is_sum = false;
  };
  using Places = std::vector<std::size_t>;  // among a warp's marks

  Places places_of(std::span<const std::uint32_t> registers) const;
  std::vector<Mark>& marks_of(const Warp& warp);
  void check(Warp& warp, Lanes lanes, const Places& places, bool are_written);

  std::map<std::uint32_t, std::size_t> watched_;  // registers of the function being decoded
  std::size_t places_ = 0;
  std::unordered_map<const Warp*, std::vector<Mark>> marks_;
};

}  // namespace sim
