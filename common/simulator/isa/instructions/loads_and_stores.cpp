// ld and st. The values travel as rows of cells: one row for each element of a vector.
#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/mbarrier.hpp"

namespace sim {
namespace {

using Pattern = Access::Pattern;

template <typename T, std::size_t count>
using Elements = std::array<Register<T>, count>;

template <typename T>
T read(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// Local memory at one offset for all lanes.
template <typename T>
void read_row(Warp& warp, std::size_t offset, Register<T> target, Lanes lanes) {
  const u32* low = warp.stack.row(offset);
  warp.registers.set(target, lanes, [&](int lane) {
    if constexpr (sizeof(T) == 8) return u64{low[warp_size + lane]} << 32 | low[lane];
    if constexpr (sizeof(T) < 8) return low[lane] >> offset % 4 * 8;
  });
}

template <typename T>
void write_row(Warp& warp, std::size_t offset, Register<T> source, Lanes lanes) {
  const Values<T> values = warp.registers[source];
  const u32 shift = offset % 4 * 8;
  const u32 mask = static_cast<u32>(static_cast<T>(-1)) << shift;
  for (std::size_t word = 0; word * 4 < sizeof(T); ++word) {
    u32* row = warp.stack.row(offset + 4 * word);
    PerLane<u32> merged;
    for (int lane = 0; lane < warp_size; ++lane) {
      merged[lane] = (row[lane] & ~mask) |
                     static_cast<u32>(values[lane] >> (sizeof(T) == 8 ? 32 * word : 0)) << shift;
    }
    blend(row, merged.data(), lanes);
  }
}

template <typename T, std::size_t count>
struct Load {
  static constexpr u32 width = sizeof(T) * count;

  AddressOperand address;
  AccessKind kind;
  Elements<T, count> targets;
  bool ends_turn;

  void operator()(Warp& warp, Lanes lanes) const {
    WarpAccess access(warp, kind, width);
    address.evaluate(warp, access.addresses);
    for (Lanes left = lanes; left != 0;) {
      const Part part = access.take_part(left);
      for (std::size_t i = 0; i < count; ++i) load_element(warp, access, part, i);
      access.tell(part);
      if (ends_turn && part.memory != nullptr) warp.end_turn();
    }
  }

  void load_element(Warp& warp, const WarpAccess& access, const Part& part, std::size_t i) const {
    const int first = first_of(part.lanes);
    const std::size_t offset = i * sizeof(T);
    const auto set = [&](auto value) { warp.registers.set(targets[i], part.lanes, value); };
    if (part.memory == nullptr) {
      if (part.region == nullptr || part.pattern != Pattern::uniform)
        return load_slowly(warp, access, part, i);
      return read_row(warp, access.place_in_stack(first) + offset, targets[i], part.lanes);
    }
    const std::byte* start = access.pointer(part, first) + offset;
    if (part.pattern == Pattern::uniform) return set([same = read<T>(start)](int) { return same; });
    if (part.lanes == all_lanes && part.pattern == Pattern::contiguous) {
      return set([&](int lane) { return read<T>(start + std::size_t{width} * lane); });
    }
    Cell<T>* cells = warp.registers.at<Cell<T>>(targets[i]);
    const Address from = address_of(start) - access.addresses[first];
    const auto load_lane = [&](int lane) {
      cells[lane] =
          read<T>(static_cast<const std::byte*>(as_pointer(from + access.addresses[lane])));
    };
    if (part.lanes == all_lanes) {
      for (int lane = 0; lane < warp_size; ++lane) load_lane(lane);
    } else {
      for (const int lane : EachLane{part.lanes}) load_lane(lane);
    }
  }

  [[gnu::noinline]] void load_slowly(Warp& warp, const WarpAccess& access, const Part& part,
                                     std::size_t i) const {
    warp.registers.set_each(targets[i], part.lanes, [&](int lane) {
      auto value = static_cast<T>(poison_bits);
      if (part.region != nullptr) {
        warp.stack.read(access.place_in_stack(lane) + i * sizeof(T), lane,
                        std::as_writable_bytes(std::span(&value, 1)));
      }
      return value;
    });
  }
};

template <typename T, std::size_t count>
struct Store {
  static constexpr u32 width = sizeof(T) * count;

  AddressOperand address;
  AccessKind kind;
  Elements<T, count> sources;

  void operator()(Warp& warp, Lanes lanes) const {
    WarpAccess access(warp, kind, width);
    address.evaluate(warp, access.addresses);
    for (Lanes left = lanes; left != 0;) {
      const Part part = access.take_part(left);
      Lanes changed = 0;
      for (std::size_t i = 0; i < count && part.region != nullptr; ++i)
        changed |= store_element(warp, access, part, i);
      access.tell(part, changed);
    }
  }

  Lanes store_element(Warp& warp, const WarpAccess& access, const Part& part, std::size_t i) const {
    const Values<T> values = warp.registers[sources[i]];
    const std::size_t offset = i * sizeof(T);
    Lanes changed = 0;
    if (part.memory == nullptr && part.pattern == Pattern::uniform) {
      write_row(warp, access.place_in_stack(first_of(part.lanes)) + offset, sources[i], part.lanes);
    } else if (part.memory == nullptr) {
      for (const int lane : EachLane{part.lanes}) {
        const T value = values[lane];
        warp.stack.write(access.place_in_stack(lane) + offset, lane,
                         std::as_bytes(std::span(&value, 1)));
      }
    } else if (part.lanes == all_lanes && part.pattern == Pattern::contiguous) {
      T* __restrict to = reinterpret_cast<T*>(access.pointer(part, 0)) + i;
      for (int lane = 0; lane < warp_size; ++lane)
        changed |= lane_bit[lane] & -Lanes{to[lane * count] != values[lane]};
      for (int lane = 0; lane < warp_size; ++lane) to[lane * count] = values[lane];
    } else {
      for (const int lane : EachLane{part.lanes}) {
        T& to = reinterpret_cast<T*>(access.pointer(part, lane))[i];
        changed |= Lanes{to != values[lane]} << lane;
        to = values[lane];
      }
    }
    return changed;
  }
};

template <typename Use>
void with_element(Decoder& decoder, Type type, Use use) {
  if (type == Type::pred || ptx::bits_of(type) > 64) decoder.refuse();
  ptx::bits_of(type) == 8 ? use(u8{}) : with_unsigned(decoder, type, use);
}

template <typename Use>
void with_count(Decoder& decoder, std::size_t count, Use use) {
  if (count == 1) return use(std::integral_constant<std::size_t, 1>());
  if (count == 2) return use(std::integral_constant<std::size_t, 2>());
  if (count == 4) return use(std::integral_constant<std::size_t, 4>());
  decoder.refuse();
}

// Where in the frame the operand's address is, if it names an argument, a parameter or a result.
std::optional<std::size_t> place_in_frame(Decoder& decoder, std::size_t index, std::size_t bytes) {
  const ptx::Operand& address = decoder.operand(index);
  const auto extent =
      address.parts.empty() ? std::nullopt : decoder.symbols.in_frame(address.parts[0]);
  if (!extent) return std::nullopt;
  if (address.value >= extent->bytes || address.value + bytes > extent->bytes + -extent->bytes % 16)
    decoder.refuse();
  return extent->offset + address.value;
}

// The same among the kernel's arguments.
const std::byte* place_in_arguments(Decoder& decoder, std::size_t bytes) {
  const ptx::Operand& address = decoder.operand(1);
  const auto variable =
      address.parts.empty() ? std::nullopt : decoder.symbols.find(address.parts[0]);
  const Region& arguments = *decoder.symbols.kernel.arguments;
  if (!variable || !arguments.holds(variable->address + address.value, bytes)) return nullptr;
  return arguments.bytes + arguments.position(variable->address + address.value);
}

template <typename T>
void load_as(Decoder& decoder, const std::vector<Row>& targets) {
  const std::string_view space = state_space_of(decoder);
  const AccessKind kind = access_kind_of(decoder, true, false);
  const std::optional<std::size_t> in_frame =
      place_in_frame(decoder, 1, targets.size() * sizeof(T));
  const std::byte* argument = place_in_arguments(decoder, targets.size() * sizeof(T));
  for (std::size_t i = 0; i < targets.size() && (in_frame || argument != nullptr); ++i) {
    const Register<T> target{targets[i]};
    if (in_frame) {
      decoder.emit_vectorised(
          [target, offset = *in_frame + i * sizeof(T)](Warp& warp, Lanes lanes) {
            read_row(warp, warp.present_call().frame + offset, target, lanes);
          });
    } else {
      decoder.emit_vectorised([target, from = argument + i * sizeof(T)](Warp& warp, Lanes lanes) {
        warp.registers.set(target, lanes, [same = read<T>(from)](int) { return same; });
      });
    }
  }
  if (in_frame || argument != nullptr) return;
  with_count(decoder, targets.size(), [&](auto count) {
    // Others get a turn between the two halves of an update, and after what may be a signal.
    const bool ends_turn = kind.strength == AccessKind::Strength::atomic || kind.is_polled ||
                           (decoder.hints.is_stored_back && space != "shared");
    Load<T, count> load{{decoder, 1, space}, kind, {}, ends_turn};
    for (std::size_t i = 0; i < count; ++i) load.targets[i] = {targets[i]};
    decoder.emit_vectorised(load);
  });
}

void load(Decoder& decoder) {
  decoder.accept_any({"v2", "v4"});
  const Type type = decoder.type();
  std::vector<Row> targets;
  for (const ptx::Operand& target : decoder.parts(0)) {
    targets.push_back(ptx::bits_of(type) == 64 ? Row{decoder.target<u64>(target)}
                      : ptx::is_signed(type)   ? Row{decoder.target<s32>(target)}
                                               : Row{decoder.target<u32>(target)});
  }
  with_element(decoder, type, [&]<typename T>(T) { load_as<T>(decoder, targets); });
  if (type != Type::s8 && type != Type::s16) return;
  for (const Row target : targets) {
    const auto extend = [unused = 32 - ptx::bits_of(type)](u32 a) {
      return static_cast<s32>(a << unused) >> unused;
    };
    compute(decoder, Register<s32>{target}, extend, Register<u32>{target});
  }
}

template <typename T>
void store_as(Decoder& decoder, const std::vector<Row>& sources) {
  const std::string_view space = state_space_of(decoder);
  const AccessKind kind = access_kind_of(decoder, false, true);
  if (const auto in_frame = place_in_frame(decoder, 0, sources.size() * sizeof(T))) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      decoder.emit_vectorised([source = Register<T>{sources[i]},
                               offset = *in_frame + i * sizeof(T)](Warp& warp, Lanes lanes) {
        write_row(warp, warp.present_call().frame + offset, source, lanes);
      });
    }
    return;
  }
  with_count(decoder, sources.size(), [&](auto count) {
    Store<T, count> store{{decoder, 0, space}, kind, {}};
    for (std::size_t i = 0; i < count; ++i) store.sources[i] = {sources[i]};
    decoder.emit_vectorised(store);
  });
}

void store(Decoder& decoder) {
  decoder.accept_any({"v2", "v4"});
  const Type type = decoder.type();
  with_element(decoder, type, [&]<typename T>(T) {
    std::vector<Row> sources;
    for (const ptx::Operand& source : decoder.parts(1)) {
      sources.push_back(type == Type::f32   ? Row{decoder.source<float>(source)}
                        : type == Type::f64 ? Row{decoder.source<double>(source)}
                                            : Row{decoder.source<T>(source)});
    }
    store_as<T>(decoder, sources);
  });
}

void store_now_or_later(Decoder& decoder) {
  decoder.accept("async") ? count_bytes_after(decoder, store) : store(decoder);
}

// There are no caches to advise.
void ignore_hint(Decoder& decoder) {
  while (!decoder.accept_starting("").empty()) {
  }
}

}  // namespace

Family loads_and_stores() {
  return {{"ld", load},
          {"ldu", load},
          {"st", store_now_or_later},
          {"prefetch", ignore_hint},
          {"prefetchu", ignore_hint},
          {"applypriority", ignore_hint},
          {"discard", ignore_hint},
          {"createpolicy", ignore_hint},
          {"pmevent", ignore_hint}};
}

}  // namespace sim
