#include "common/simulator/isa/instructions/addressing.hpp"

namespace sim {

std::string_view state_space_of(Decoder& decoder) {
  const std::string_view space = decoder.accept_any(
      {"global", "shared", "shared::cta", "shared::cluster", "local", "const", "param"});
  return space.substr(0, space.find(':'));
}

AccessKind access_kind_of(Decoder& decoder, bool reads, bool writes) {
  AccessKind kind{reads, writes};
  kind.is_non_coherent = decoder.has("nc");
  const std::string_view order =
      decoder.accept_any({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"});
  const std::string_view cache =
      decoder.accept_any({"ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"});
  while (!decoder.accept_starting("L1::").empty() || !decoder.accept_starting("L2::").empty() ||
         !decoder.accept_any({"nc", "ca", "cg", "cs", "mmio"}).empty()) {
  }
  if (decoder.accept_any({"cta", "cluster", "gpu", "sys"}) == "cta") kind.scope = Scope::block;
  kind.acquires = order == "acquire" || order == "acq_rel";
  kind.releases = order == "release" || order == "acq_rel";
  if (kind.acquires || kind.releases || order == "relaxed" || (reads && writes)) {
    kind.strength = AccessKind::Strength::atomic;
  } else if (order == "volatile" || cache == "cg" || cache == "cv" || cache == "wt") {
    kind.strength = AccessKind::Strength::is_volatile;
  }
  kind.bypasses_l1 = kind.strength != AccessKind::Strength::weak;
  kind.is_polled = decoder.hints.is_polled;
  kind.may_end_loop = decoder.hints.may_end_loop;
  kind.is_only_copied = decoder.hints.is_only_copied;
  return kind;
}

AddressOperand::AddressOperand(Decoder& decoder, std::size_t index, std::string_view space) {
  const ptx::Operand& address = decoder.operand(index);
  if (address.kind != ptx::Operand::Kind::address) decoder.refuse();
  const ptx::Operand& base = address.parts[0];
  const std::optional<SymbolAddress> variable = decoder.symbols.find(base);
  is_short_ = variable ? variable->space == ptx::StateSpace::shared : space == "shared";
  base_ = is_short_ ? Row{decoder.source<u32>(base)} : Row{decoder.source<u64>(base)};
  offset_ = address.value;
}

}  // namespace sim
