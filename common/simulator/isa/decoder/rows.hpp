// Gives rows to a function's registers and constants.
//
// PTX has a new register for almost every value. One that lives within a basic block gives its row
// back after its last use, which keeps a warp's registers in the processor's cache.
#pragma once

#include "common/simulator/engine/code.hpp"
#include "common/simulator/isa/decoder/uses.hpp"

namespace sim {

Bank bank_of(ptx::Type type);

class Rows {
 public:
  // With `keep_all`, for a debugger, every register has its own row.
  Rows(const ptx::Function& function, const Flow& flow, DecodedFunction& code, bool keep_all);

  Row of(std::uint32_t reg);
  Row temporary(Bank bank);  // until the end of the statement
  Row constant(Bank bank, std::uint64_t bits);
  void end_statement(std::size_t statement);

  // The rows that keep a value from one basic block to another come first.
  const BankSizes& lasting_bytes() const { return lasting_bytes_; }

 private:
  Row take(Bank bank);

  const ptx::Function& function_;
  DecodedFunction& code_;
  std::vector<std::optional<Row>> rows_;
  std::multimap<std::size_t, std::uint32_t> last_uses_;  // by statement
  std::vector<Row> temporaries_;
  std::array<std::vector<Row>, register_banks> free_;
  std::map<std::pair<Bank, std::uint64_t>, Row> constants_;
  BankSizes lasting_bytes_ = {};
};

}  // namespace sim
