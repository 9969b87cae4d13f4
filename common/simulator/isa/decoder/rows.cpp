#include "common/simulator/isa/decoder/rows.hpp"

namespace sim {

Bank bank_of(ptx::Type type) {
  if (type == ptx::Type::pred) return Bank::predicates;
  return ptx::bits_of(type) > 32 ? Bank::wide : Bank::narrow;
}

Rows::Rows(const ptx::Function& function, const Flow& flow, DecodedFunction& code, bool keep_all)
    : function_(function), code_(code), rows_(function.registers.size()) {
  std::vector<std::optional<std::size_t>> last_use(rows_.size());
  for (std::size_t i = 0; i < function.statements.size(); ++i) {
    const auto note = [&](std::uint32_t reg, bool may_be_first) {
      const bool is_local =
          last_use[reg] ? flow.block_of[*last_use[reg]] == flow.block_of[i] : may_be_first;
      if (keep_all || !is_local) of(reg);
      last_use[reg] = i;
    };
    const Uses uses(function.statements[i]);
    for (const std::uint32_t reg : uses.read) note(reg, false);
    for (const std::uint32_t reg : uses.written) note(reg, !function.statements[i].guard);
  }
  for (std::uint32_t reg = 0; reg < rows_.size(); ++reg) {
    if (const auto last = last_use[reg]; last && !rows_[reg]) last_uses_.emplace(*last, reg);
  }
  lasting_bytes_ = code.register_bytes;
}

Row Rows::of(std::uint32_t reg) {
  std::optional<Row>& row = rows_[reg];
  if (!row) row = take(bank_of(function_.registers[reg]));
  return *row;
}

Row Rows::temporary(Bank bank) { return temporaries_.emplace_back(take(bank)); }

Row Rows::constant(Bank bank, std::uint64_t bits) {
  const auto [found, is_new] = constants_.try_emplace({bank, bits});
  if (!is_new) return found->second;
  std::vector<CacheLine>& pool = code_.constants;
  const std::size_t first = pool.size();
  pool.resize(first + (row_bytes[static_cast<std::size_t>(bank)] + 63) / sizeof(CacheLine));
  if (bank == Bank::narrow) bits = (bits & UINT32_MAX) * 0x1'0000'0001;
  if (bank == Bank::predicates) bits = bits != 0 ? UINT64_MAX : 0;
  std::array<std::uint64_t, 8> line{};
  line.fill(bits);
  std::fill(pool.begin() + static_cast<std::ptrdiff_t>(first), pool.end(),
            std::bit_cast<CacheLine>(line));
  return found->second = {Bank::constants, static_cast<std::uint32_t>(first * sizeof(CacheLine))};
}

void Rows::end_statement(std::size_t statement) {
  for (auto [use, end] = last_uses_.equal_range(statement); use != end; ++use) {
    if (const std::optional<Row> row = rows_[use->second]) temporaries_.push_back(*row);
  }
  for (const Row row : temporaries_) free_[static_cast<std::size_t>(row.bank)].push_back(row);
  temporaries_.clear();
}

Row Rows::take(Bank bank) {
  const auto index = static_cast<std::size_t>(bank);
  if (free_[index].empty()) {
    code_.register_bytes[index] += row_bytes[index];
    return {bank, code_.register_bytes[index] - row_bytes[index]};
  }
  const Row row = free_[index].back();
  free_[index].pop_back();
  return row;
}

}  // namespace sim
