#include "common/simulator/driver/fat_binary.hpp"

#include <elf.h>

#include <cstring>
#include <utility>

#include "common/simulator/include/diagnostic.hpp"

namespace sim {
namespace {

// As much of nvcc's containers as it takes to find their entries.
struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const char* container;
};

struct ContainerHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;
};

struct EntryHeader {
  static constexpr std::uint16_t ptx = 1;
  static constexpr std::uint16_t cubin = 2;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t compressed_bytes;
};

template <typename T>
T read(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// The first of its kind that is not compressed, or nothing.
std::string_view find_entry(const void* fat_binary, std::uint16_t kind) {
  const char* at = read<Wrapper>(fat_binary).container;
  const auto container = read<ContainerHeader>(at);
  at += container.header_bytes;
  for (const char* end = at + container.bytes; at < end;) {
    const auto entry = read<EntryHeader>(at);
    at += entry.header_bytes;
    if (entry.header_bytes == 0 || at > end || std::cmp_greater(entry.bytes, end - at)) break;
    if (entry.kind == kind && entry.compressed_bytes == 0) return {at, entry.bytes};
    at += entry.bytes;
  }
  return {};
}

// A cubin's section .nv.info is a list of these. Some are followed by `value` more bytes.
struct Attribute {
  static constexpr std::uint8_t is_followed = 4;
  // These two are followed by a symbol and a number.
  static constexpr std::uint8_t frame_size = 0x11;
  static constexpr std::uint8_t register_count = 0x2f;

  std::uint8_t format;
  std::uint8_t name;
  std::uint16_t value;
};

}  // namespace

std::string embedded_ptx(const void* fat_binary) {
  const std::string_view text = find_entry(fat_binary, EntryHeader::ptx);
  if (!text.empty()) return std::string(text.substr(0, text.find('\0')));
  throw Unsupported{"a way to run an object that has no plain PTX (compile it with --no-compress)"};
}

MachineCode machine_code_of(const void* fat_binary, std::string_view symbol) {
  const std::string_view cubin = find_entry(fat_binary, EntryHeader::cubin);
  MachineCode code;
  if (!cubin.starts_with(ELFMAG)) return code;
  const std::string prefix_of_callees = '$' + std::string(symbol) + '$';
  const auto header = read<Elf64_Ehdr>(cubin.data());
  const auto section = [&](std::size_t i) {
    return read<Elf64_Shdr>(&cubin[header.e_shoff + i * header.e_shentsize]);
  };
  const auto name = [&](std::size_t table, std::size_t offset) {
    return std::string_view(&cubin[section(table).sh_offset + offset]);
  };
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr info = section(i);
    if (name(header.e_shstrndx, info.sh_name) != ".nv.info") continue;
    const Elf64_Shdr symbols = section(info.sh_link);
    for (std::size_t at = info.sh_offset; at < info.sh_offset + info.sh_size;) {
      const auto attribute = read<Attribute>(&cubin[at]);
      at += sizeof attribute;
      if (attribute.format != Attribute::is_followed) continue;
      if (attribute.name == Attribute::register_count || attribute.name == Attribute::frame_size) {
        const auto [index, number] = read<std::array<std::uint32_t, 2>>(&cubin[at]);
        const auto owner = read<Elf64_Sym>(&cubin[symbols.sh_offset + index * sizeof(Elf64_Sym)]);
        const std::string_view function = name(symbols.sh_link, owner.st_name);
        if (attribute.name == Attribute::register_count && function == symbol)
          code.registers = static_cast<int>(number);
        if (attribute.name == Attribute::frame_size && function.starts_with(prefix_of_callees))
          code.frame_bytes.emplace(function.substr(prefix_of_callees.size()), number);
      }
      at += attribute.value;
    }
  }
  return code;
}

}  // namespace sim
