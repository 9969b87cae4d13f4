#include "common/simulator/isa/instructions/builtins.hpp"

#include <cstdio>
#include <map>

#include "common/simulator/isa/instructions/addressing.hpp"

namespace sim {
namespace {

using Arguments = std::array<u64, 4>;

template <typename T>
T read(Warp& warp, int lane, Address address) {
  WarpAccess access(warp, reading, sizeof(T));
  access.addresses[lane] = address;
  T value{};
  access.load(lane_bit[lane], &value, 0);
  return value;
}

std::string read_text(Warp& warp, int lane, Address address) {
  constexpr std::size_t longest = 1 << 16;
  if (address == 0) return "(null)";
  std::string text;
  while (const char letter = read<char>(warp, lane, address + text.size())) {
    text += letter;
    if (text.size() == longest) break;
  }
  return text;
}

template <typename T>
std::string formatted(const std::string& specification, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, specification.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

// The values lie one after another, each aligned to its size.
u64 print(Warp& warp, int lane, const Arguments& arguments) {
  const std::string format = read_text(warp, lane, arguments[0]);
  Address values = arguments[1];
  u64 count = 0;
  const auto next = [&]<typename T>(T) {
    ++count;
    values += -values % sizeof(T) + sizeof(T);
    warp.context().observers.tell<&Observer::on_printed_value>(
        PrintedValue{warp.actor(), lane, values - sizeof(T), sizeof(T)});
    return arguments[1] == 0 ? T{} : read<T>(warp, lane, values - sizeof(T));
  };
  std::string text;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end = format[at] == '%'
                                ? format.find_first_not_of("#0- +123456789.*hlzjt", at + 1)
                                : std::string::npos;
    if (end == std::string::npos) {
      text += format[at];
      continue;
    }
    std::string specification;
    for (; at <= end; ++at)
      specification += format[at] == '*' ? std::to_string(next(s32{})) : format.substr(at, 1);
    const char kind = format[--at];
    const auto is_one_of = [&](std::string_view kinds) {
      return kinds.find(kind) != std::string_view::npos;
    };
    if (specification.find_first_of("zjt") != std::string::npos) {
      warp.context().observers.tell<&Observer::on_bad_format>(
          BadFormat{warp.actor(), lane, specification});
    }
    const bool is_long = specification.find_first_of("lzjt") != std::string::npos;
    if (is_one_of("diouxXc")) {
      text +=
          is_long ? formatted(specification, next(u64{})) : formatted(specification, next(u32{}));
    } else if (is_one_of("aAeEfFgG")) {
      std::erase(specification, 'l');
      text += formatted(specification, next(double{}));
    } else if (kind == 's') {
      std::erase(specification, 'l');
      text += formatted(specification, read_text(warp, lane, next(u64{})).c_str());
    } else {
      text += kind == 'p'   ? formatted(specification, as_pointer(next(u64{})))
              : kind == '%' ? "%"
                            : specification;
    }
  }
  warp.context().observers.tell<&Observer::on_call>(std::string_view("printf"));
  std::fwrite(text.data(), 1, text.size(), stdout);
  return count;
}

u64 fail_assertion(Warp& warp, int lane, const Arguments& arguments) {
  warp.trap(lane, Problem::assertion, read_text(warp, lane, arguments[0]));
}

u64 allocate(Warp& warp, int /*lane*/, const Arguments& arguments) {
  Context& context = warp.context();
  context.heap.has_been_used = true;
  if (arguments[0] > context.heap.bytes - context.heap.bytes_in_use) return 0;
  Region* region = context.memory.allocate(Space::device, arguments[0], "the memory from malloc");
  if (region == nullptr) return 0;
  region->is_from_kernel = true;
  region->origin = warp.actor().trace();
  context.heap.bytes_in_use += region->size;
  return region->start;
}

u64 release(Warp& warp, int lane, const Arguments& arguments) {
  if (arguments[0] == 0) return 0;
  Context& context = warp.context();
  Region* region = context.memory.find(arguments[0]);
  if (region == nullptr || region->freed || !region->is_from_kernel ||
      region->start != arguments[0]) {
    warp.trap(lane, Problem::bad_free);
  }
  context.heap.bytes_in_use -= region->size;
  context.observers.tell<&Observer::on_free>(*region);
  context.memory.release(*region);
  return 0;
}

}  // namespace

Builtin builtin_named(std::string_view name) {
  static const auto& builtins =
      *new std::map<std::string_view, Builtin>{{"vprintf", print},
                                               {"__assertfail", fail_assertion},
                                               {"malloc", allocate},
                                               {"free", release}};
  const auto found = builtins.find(name);
  return found == builtins.end() ? nullptr : found->second;
}

}  // namespace sim
