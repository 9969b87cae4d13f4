#include "common/simulator/plugins/garbage/warp_garbage.hpp"

#include "common/simulator/isa/instructions/warp_calls.hpp"

namespace sim::garbage {
namespace {

using Kind = Statement::Kind;

constexpr std::size_t most_operands = 8;

Undefined wholly(const Undefined& value) { return {value ? UINT64_MAX : 0, value.origin, true}; }

std::size_t on_stacks(int lane, std::size_t offset) {
  return lane * addresses::stack_bytes + offset;
}

std::size_t element_bytes(const Statement& statement) {
  return statement.types.empty() ? 0 : std::min(ptx::bits_of(statement.types[0]), 64) / 8;
}

}  // namespace

WarpGarbage::RegisterGarbage& WarpGarbage::garbage_in(int reg) {
  const std::size_t depth = warp_->present_call().depth;
  if (registers_.size() <= depth) registers_.resize(depth + 1);
  if (std::ssize(registers_[depth]) <= reg) registers_[depth].resize(reg + 1);
  return registers_[depth][reg];
}

Lanes WarpGarbage::lanes_of(std::span<const Operand> operands) {
  Lanes lanes = 0;
  for (const Operand& operand : operands)
    lanes |= operand.reg < 0 ? 0 : garbage_in(operand.reg).lanes;
  return lanes;
}

Undefined WarpGarbage::at(const Operand& operand, int lane) {
  if (operand.reg < 0) return {};
  const RegisterGarbage& garbage = garbage_in(operand.reg);
  return has(garbage.lanes, lane) ? (*garbage.values)[lane] : Undefined();
}

Undefined WarpGarbage::any_of(std::span<const Operand> operands, Lanes lanes) {
  for (const Operand& operand : operands) {
    if (const Lanes some = lanes_of({&operand, 1}) & lanes) return at(operand, first_of(some));
  }
  return {};
}

void WarpGarbage::set(const Operand& target, int lane, Undefined value) {
  if (target.reg < 0) return;
  RegisterGarbage& garbage = garbage_in(target.reg);
  garbage.lanes &= ~lane_bit[lane];
  value.bits &= target.mask();
  if (value.bits == 0) return;
  if (!garbage.values) garbage.values = std::make_unique<PerLane<Undefined>>();
  garbage.lanes |= lane_bit[lane];
  (*garbage.values)[lane] = value;
}

void WarpGarbage::clear(std::span<const Operand> targets, Lanes lanes) {
  for (const Operand& target : targets) {
    if (target.reg >= 0) garbage_in(target.reg).lanes &= ~lanes;
  }
}

void WarpGarbage::confirm(std::span<const Operand> operands, Lanes lanes, Consequence consequence) {
  if (const Undefined value = any_of(operands, lanes))
    origins_->confirm(value, consequence, warp_->actor().site->trace);
}

void WarpGarbage::follow(const Statement& statement, Lanes lanes) {
  if (!statement.guard) return follow_unguarded(statement, lanes);
  const Operand& guard = *statement.guard;
  const bool only_selects = statement.kind == Kind::computes && !statement.targets.empty();
  if (!only_selects) confirm({&guard, 1}, lanes, Consequence::branch);
  const Lanes unsure = only_selects ? lanes & lanes_of({&guard, 1}) : 0;
  const Undefined cause = wholly(any_of({&guard, 1}, unsure));
  Lanes active = 0;
  for (const int lane : EachLane{lanes})
    active |= guard.value(*warp_, lane) != 0 ? lane_bit[lane] : 0;
  follow_unguarded(statement, active);
  for (const int lane : EachLane{unsure}) {
    for (const Operand& target : statement.targets) set(target, lane, cause);
  }
}

void WarpGarbage::follow_unguarded(const Statement& statement, Lanes lanes) {
  confirm(statement.in_address, lanes, Consequence::address);
  const Call& call = warp_->present_call();
  switch (statement.kind) {
    case Kind::computes:
      return compute(statement, lanes);
    case Kind::shuffles:
      return shuffle(statement, lanes);
    case Kind::combines_lanes:
      return combine_lanes(statement, lanes);
    case Kind::loads:
    case Kind::stores:
      return use_stack(statement, lanes);
    case Kind::updates:
      for (const int lane : EachLane{lanes})
        operands_[lane] = any_of(statement.sources, lane_bit[lane]);
      return clear(statement.targets, lanes);
    case Kind::uses_tensor_cores:
      in_matrices_ = any_of(statement.sources, lanes);
      if (statement.name == "wgmma") in_matrices_ = in_matrices_ | any_of(statement.targets, lanes);
      return clear(statement.targets, lanes);
    case Kind::calls:  // a function that is built in returns no garbage
      copy_on_stack(call.frame, statement.results, addresses::stack_bytes * warp_size,
                    statement.results, lanes);
      return confirm(statement.sources, lanes, Consequence::address);
    case Kind::returns:
      if (call.caller == nullptr) return;
      return copy_on_stack(call.caller->frame, call.linkage->results, call.frame,
                           call.code->results, lanes);
    case Kind::branches:
      return confirm(statement.sources, lanes, Consequence::branch);
  }
}

void WarpGarbage::compute(const Statement& statement, Lanes lanes) {
  const Lanes spoilt = lanes & lanes_of(statement.sources);
  const std::size_t count = std::min(statement.sources.size(), most_operands);
  for (const int lane : EachLane{spoilt}) {
    std::array<Value, most_operands> values;
    for (std::size_t i = 0; i < count; ++i)
      values[i] = {statement.sources[i].value(*warp_, lane), at(statement.sources[i], lane)};
    for (std::size_t i = 0; i < statement.targets.size(); ++i)
      set(statement.targets[i], lane, statement.result_of({values.data(), count}, i));
  }
  clear(statement.targets, lanes & ~spoilt);
}

// A lane that comes to the shuffle on another path counts as giving a value.
void WarpGarbage::shuffle(const Statement& statement, Lanes lanes) {
  const std::vector<Operand>& from = statement.sources;
  if ((lanes_of(from) & lanes) == 0) return clear(statement.targets, lanes);
  const char mode = statement.has("up")     ? 'u'
                    : statement.has("down") ? 'd'
                    : statement.has("bfly") ? 'b'
                                            : 'i';
  PerLane<Undefined> results{};
  for (const int lane : EachLane{lanes}) {
    int source =
        shuffle_source(mode, lane, from[1].value(*warp_, lane), from[2].value(*warp_, lane));
    if (source < 0) source = lane;
    if (has(lanes, source)) results[lane] = at(from[0], source);
    results[lane] = results[lane] | wholly(at(from[1], lane));
  }
  clear(statement.targets, lanes);
  for (const int lane : EachLane{lanes}) set(statement.targets[0], lane, results[lane]);
}

void WarpGarbage::combine_lanes(const Statement& statement, Lanes lanes) {
  const Operand& offer = statement.sources[0];
  const Lanes spoilt = lanes & lanes_of({&offer, 1});
  Lanes deciding = 0;  // whose vote alone settles the result
  const bool can_be_settled =
      statement.name == "vote" && (statement.has("any") || statement.has("all"));
  for (const int lane : EachLane{spoilt != 0 && can_be_settled ? lanes & ~spoilt : 0})
    deciding |= (offer.value(*warp_, lane) != 0) == statement.has("any") ? lane_bit[lane] : 0;
  const Undefined cause = wholly(any_of({&offer, 1}, lanes));
  clear(statement.targets, lanes);
  const bool has_bit_for_each = statement.has("ballot") || statement.name == "match";
  for (const int lane : EachLane{spoilt != 0 ? lanes : 0}) {
    const auto mask = static_cast<Lanes>(statement.sources.back().value(*warp_, lane));
    if ((mask & spoilt) == 0 || (mask & deciding) != 0) continue;
    const bool is_own_spoilt = statement.name == "match" && has(spoilt, lane);
    set(statement.targets[0], lane,
        has_bit_for_each && !is_own_spoilt ? cause.with(mask & spoilt) : cause);
  }
}

void WarpGarbage::use_stack(const Statement& statement, Lanes lanes) {
  const bool loads = statement.kind == Kind::loads;
  const bool may_be_on_stack = statement.is_in_frame || statement.address;
  const bool has_garbage = !stacks_.is_empty() || (lanes_of(statement.sources) & lanes) != 0;
  clear(statement.targets, lanes);
  const std::size_t size =
      element_bytes(statement) * (loads ? statement.targets : statement.sources).size();
  for (const int lane : EachLane{may_be_on_stack && has_garbage ? lanes : 0}) {
    std::size_t offset = warp_->present_call().frame + statement.offset;
    if (statement.address) {
      const Address address = statement.address->value(*warp_, lane) + statement.offset;
      if (!addresses::is_local(address)) continue;
      offset = addresses::frame_of(address) + addresses::offset_of(address);
    }
    std::array<UndefinedByte, 32> room{};
    const auto bytes = std::span(room).first(std::min(size, room.size()));
    if (loads) {
      stacks_.read(on_stacks(lane, offset), bytes);
      load(statement, lane, bytes);
    } else {
      store(statement, lane, nullptr, bytes);
      stacks_.write(on_stacks(lane, offset), bytes);
    }
  }
}

void WarpGarbage::copy_on_stack(std::size_t to_frame, const std::vector<Extent>& to,
                                std::size_t from_frame, const std::vector<Extent>& from,
                                Lanes lanes) {
  for (std::size_t i = 0; i < std::min(to.size(), from.size()) && !stacks_.is_empty(); ++i) {
    std::vector<UndefinedByte> bytes(std::min(to[i].bytes, from[i].bytes));
    for (const int lane : EachLane{lanes}) {
      stacks_.read(on_stacks(lane, from_frame + from[i].offset), bytes);
      stacks_.write(on_stacks(lane, to_frame + to[i].offset), bytes);
    }
  }
}

void WarpGarbage::take_arguments(Lanes lanes) {
  const Call& call = warp_->present_call();
  copy_on_stack(call.frame, call.code->parameters, call.caller->frame, call.linkage->arguments,
                lanes);
}

// A NaN spoils exactly the elements of a product that garbage does, whatever the layout.
void WarpGarbage::mark_nans(const Statement& statement, Lanes lanes) {
  const Undefined cause = std::exchange(in_matrices_, {});
  for (const Operand& target : statement.targets) {
    for (const int lane : EachLane{cause ? lanes : 0})
      set(target, lane,
          wholly(cause).with(statement.nan_bits(target.value(*warp_, lane), target.bits)));
  }
}

void WarpGarbage::load(const Statement& statement, int lane, std::span<const UndefinedByte> bytes) {
  const std::size_t size = element_bytes(statement);
  if (statement.kind != Kind::loads) {
    Undefined any;
    for (const UndefinedByte& byte : bytes) any = any | joined({&byte, 1});
    if (statement.kind == Kind::uses_tensor_cores) return void(in_matrices_ = in_matrices_ | any);
    for (const Operand& target : statement.targets) set(target, lane, wholly(any));
    return;
  }
  for (std::size_t i = 0; i < statement.targets.size() && (i + 1) * size <= bytes.size(); ++i) {
    Undefined value = joined(bytes.subspan(i * size, size));
    if (ptx::is_signed(statement.types[0]) && value.bits >> (8 * size - 1) != 0)
      value.bits |= UINT64_MAX << (8 * size - 1);
    set(statement.targets[i], lane, value);
  }
}

void WarpGarbage::store(const Statement& statement, int lane, const std::byte* stored,
                        std::span<UndefinedByte> bytes) {
  const std::size_t size = element_bytes(statement);
  if (statement.kind == Kind::updates) return split(operands_[lane], bytes);
  for (std::size_t i = 0; size != 0 && (i + 1) * size <= bytes.size(); ++i) {
    if (statement.kind == Kind::stores && i < statement.sources.size()) {
      split(at(statement.sources[i], lane), bytes.subspan(i * size, size));
    } else if (statement.kind == Kind::uses_tensor_cores && in_matrices_) {
      std::uint64_t word = 0;
      std::memcpy(&word, stored + i * size, size);
      split(wholly(in_matrices_).with(statement.nan_bits(word, static_cast<int>(8 * size))),
            bytes.subspan(i * size, size));
    }
  }
}

Undefined WarpGarbage::on_stack(int lane, std::size_t offset, std::size_t bytes) const {
  std::array<UndefinedByte, 8> room{};
  stacks_.read(on_stacks(lane, offset), std::span(room).first(bytes));
  return joined(room);
}

}  // namespace sim::garbage
