#include "common/simulator/driver/fat_binary.hpp"

#include <elf.h>

#include <cstring>
#include <utility>

#include "common/simulator/ptx/containers.hpp"

namespace sim {
namespace {

struct Wrapper {
  static constexpr std::uint32_t linked_version = 2;

  std::uint32_t magic;
  std::uint32_t version;
  const char* container;
  const char* const* linked_containers;  // ends with a null
};

template <typename T>
T read(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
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

EmbeddedPtx embedded_ptx(const void* fat_binary) {
  const auto wrapper = read<Wrapper>(fat_binary);
  const std::array<const char*, 2> alone{wrapper.container, nullptr};
  EmbeddedPtx found;
  for (const char* const* container =
           wrapper.version == Wrapper::linked_version ? wrapper.linked_containers : alone.data();
       *container != nullptr; ++container) {
    const std::vector<std::string_view> entries = ptx::entries_in(*container, ptx::EntryKind::ptx);
    if (entries.empty()) continue;
    const auto text_of = [](std::string_view entry) { return entry.substr(0, entry.find('\0')); };
    found.optimised.push_back(text_of(entries.front()));
    if (entries.size() > 1) found.unoptimised.push_back(text_of(entries.back()));
  }
  if (found.unoptimised.size() < found.optimised.size()) found.unoptimised = {};
  return found;
}

int architecture_of(const void* fat_binary) {
  constexpr std::string_view directive = ".target sm_";
  int newest = 0;
  for (const std::string_view text : embedded_ptx(fat_binary).optimised) {
    const std::size_t at = text.find(directive);
    if (at != text.npos)
      newest = std::max(newest, std::stoi(std::string(text.substr(at + directive.size(), 3))));
  }
  return newest;
}

MachineCode machine_code_of(const void* fat_binary, std::string_view symbol) {
  const auto cubins = ptx::entries_in(read<Wrapper>(fat_binary).container, ptx::EntryKind::cubin);
  const std::string_view cubin = cubins.empty() ? "" : cubins[0];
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
