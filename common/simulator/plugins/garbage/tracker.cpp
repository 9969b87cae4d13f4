#include "common/simulator/plugins/garbage/tracker.hpp"

namespace sim::garbage {
namespace {

bool is_finite(ptx::Type type, std::uint64_t bits) {
  using enum ptx::Type;
  const std::uint64_t exponent = type == f64                      ? std::uint64_t{0x7ff} << 52
                                 : type == f16 || type == f16x2   ? 0x7c00
                                 : type == bf16 || type == bf16x2 ? 0x7f80
                                                                  : 0x7f800000;
  return (bits & exponent) != exponent;
}

}  // namespace

void Tracker::add_side_step(std::size_t instruction, SideStep step) {
  std::vector<SideStep>& steps = decoding_->code.side_steps;
  steps.resize(std::max(steps.size(), instruction + 1));
  steps[instruction] = std::move(step);
}

void Tracker::add_instruction_for(SideStep step) {
  add_side_step(decoding_->code.instructions.size(), std::move(step));
  decoding_->emitter.emit([](Warp&, Lanes) {});
}

void Tracker::begin_function(const Decoding& decoding) {
  decoding_ = &decoding;
  by_instruction_[&decoding.code] = {};
  if (decoding.symbols.function.is_kernel) return;
  add_instruction_for([this](Warp& warp, Lanes lanes) { garbage_of(warp).take_arguments(lanes); });
}

void Tracker::before_instruction(Decoder& /*decoder*/) {
  first_instruction_ = decoding_->code.instructions.size();
}

void Tracker::after_instruction(Decoder& decoder, std::size_t index) {
  const Statement& statement =
      statements_.emplace_back(*decoding_, decoder, decoding_->symbols.function.statements[index]);
  const SideStep step = [this, own = &statement](Warp& warp, Lanes lanes) {
    garbage_of(warp).follow(*own, lanes);
  };
  if (decoding_->code.instructions.size() > first_instruction_) {
    add_side_step(first_instruction_, step);
  } else if (!statement.targets.empty() && statement.targets[0].reg >= 0) {
    add_instruction_for(step);
  }
  std::vector<const Statement*>& owners = by_instruction_[&decoding_->code];
  owners.resize(first_instruction_);
  owners.resize(decoding_->code.instructions.size(), &statement);
  if (follows_nans_ && decoding_->symbols.module.syntax().is_debug) watch_for_nans(statement);
  if (statement.kind != Statement::Kind::uses_tensor_cores || statement.targets.empty()) return;
  add_instruction_for([this, own = &statement](Warp& warp, Lanes lanes) {
    garbage_of(warp).mark_nans(*own, lanes);
  });
}

void Tracker::watch_for_nans(const Statement& statement) {
  if (statement.kind != Statement::Kind::computes || statement.targets.size() != 1 ||
      statement.targets[0].bits < 16 || statement.types.empty() || !statement.in_address.empty() ||
      !ptx::is_floating(statement.types[0]) || !ptx::is_floating(statement.types.back()))
    return;
  // A user's INFINITY is meant. The maths library, which has no lines, gives its own for bad input.
  const bool is_library = decoding_->symbols.function.locations.empty();
  decoding_->emitter.emit([this, own = &statement, is_library](Warp& warp, Lanes lanes) {
    for (const int lane : EachLane{lanes}) {
      const auto is_given = [&](const Operand& source) {
        return (source.reg >= 0 || !is_library) &&
               !is_finite(own->types.back(), source.value(warp, lane));
      };
      if (is_finite(own->types[0], own->targets[0].value(warp, lane)) ||
          std::ranges::any_of(own->sources, is_given))
        continue;
      const Undefined made = origins_.add({Problem::not_finite, warp.actor(), lane});
      garbage_of(warp).set(own->targets[0], lane, {made.bits, made.origin, true});
    }
  });
}

void Tracker::end_function(const Decoding& decoding) {
  decoding.code.side_steps.resize(decoding.code.instructions.size());
  by_instruction_[&decoding.code].resize(decoding.code.instructions.size());
}

WarpGarbage& Tracker::garbage_of(Warp& warp) {
  if (!std::exchange(warp.takes_side_steps, true))
    warps_.insert_or_assign(&warp, WarpGarbage(warp, origins_));
  return warps_.at(&warp);
}

const Statement* Tracker::present_statement() const {
  const Warp& warp = *context_.running;
  return by_instruction_.at(warp.present_call().code)[warp.present_instruction()];
}

void Tracker::on_start(const Operation& /*operation*/) {
  warps_.clear();
  has_passed_barrier_ = has_used_shared_ = false;
}

void Tracker::on_access(const Access& access) {
  has_used_shared_ = has_used_shared_ || access.region->space == Space::shared;
}

void Tracker::load(const Access& /*access*/, int lane, std::span<const UndefinedByte> bytes) {
  if (const Statement* statement = present_statement())
    garbage_of(*context_.running).load(*statement, lane, bytes);
}

void Tracker::store(const Access& access, int lane, std::span<UndefinedByte> bytes) {
  if (const Statement* statement = present_statement())
    garbage_of(*context_.running)
        .store(*statement, lane, access.memory + access.position(lane), bytes);
}

void Tracker::on_bad_warp_call(const BadWarpCall& call) {
  if (call.fault != BadWarpCall::Fault::source_is_absent) return;
  const Undefined value = origins_.add({.problem = Problem::absent_source,
                                        .by = call.by,
                                        .lane = call.lane,
                                        .number = static_cast<std::uint64_t>(call.other_lane)});
  garbage_of(*context_.running).set(present_statement()->targets[0], call.lane, value);
}

void Tracker::on_unset_value(const UnsetValue& use) {
  for (const int lane : EachLane{use.lanes}) {
    const GarbageOrigins::Origin origin{
        .problem = Problem::unset_variable,
        .by = use.by,
        .lane = lane,
        .note = has_passed_barrier_ && !has_used_shared_ ? Note::nothing_is_shared : Note::none};
    origins_.suspect(origin);
    garbage_of(*context_.running)
        .set({.reg = use.reg, .bits = use.bits}, lane, origins_.add(origin));
  }
}

void Tracker::on_printed_value(const PrintedValue& printed) {
  if (!may_hold_garbage() || !addresses::is_local(printed.address)) return;
  const std::size_t offset =
      addresses::frame_of(printed.address) + addresses::offset_of(printed.address);
  if (const Undefined value =
          garbage_of(*context_.running).on_stack(printed.lane, offset, printed.bytes))
    origins_.confirm(value, Consequence::printed, printed.by.site->trace);
}

}  // namespace sim::garbage
