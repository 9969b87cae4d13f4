#include "common/simulator/ptx/dwarf.hpp"

#include <algorithm>

namespace sim::ptx::dwarf {
namespace {

// clang-format off
enum class Form {
  address = 0x01, block2 = 0x03, block4, data2, data4, data8, string, block, block1, data1, flag,
  signed_data, string_offset, unsigned_data, far_reference, reference1, reference2, reference4,
  reference8, reference, section_offset = 0x17, expression, present
};
// clang-format on

struct Abbreviation {
  Tag tag{};
  bool has_children = false;
  std::vector<std::pair<Attribute, Form>> fields;
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(const Data& section) {
  std::map<std::uint64_t, Abbreviation> all;
  Cursor cursor(section, 0);
  while (const std::uint64_t code = cursor.leb128()) {
    Abbreviation& abbreviation = all[code];
    abbreviation.tag = static_cast<Tag>(cursor.leb128());
    abbreviation.has_children = cursor.fixed(1) != 0;
    for (;;) {
      const std::uint64_t attribute = cursor.leb128();
      const std::uint64_t form = cursor.leb128();
      if (attribute == 0) break;
      abbreviation.fields.emplace_back(static_cast<Attribute>(attribute), static_cast<Form>(form));
    }
  }
  return all;
}

Value read_block(Cursor& cursor, std::uint64_t bytes) {
  Value value{.number = bytes, .block = cursor};
  cursor.skip(bytes);
  return value;
}

Value read_value(Cursor& cursor, Form form) {
  using enum Form;
  // clang-format off
  switch (form) {
    case address: return {.symbol = cursor.symbol()};
    case string: return {.text = cursor.string()};
    case block1: return read_block(cursor, cursor.fixed(1));
    case block2: return read_block(cursor, cursor.fixed(2));
    case block4: return read_block(cursor, cursor.fixed(4));
    case block: case expression: return read_block(cursor, cursor.leb128());
    case data1: case flag: case reference1: return {cursor.fixed(1)};
    case data2: case reference2: return {cursor.fixed(2)};
    case data4: case reference4: case string_offset: case section_offset: return {cursor.fixed(4)};
    case data8: case reference8: case far_reference: return {cursor.fixed(8)};
    case signed_data: case unsigned_data: case reference: return {cursor.leb128()};
    case present: return {1};
  }
  // clang-format on
  throw Error(0, "the debugging information has a form that DWARF 2 does not support");
}

}  // namespace

void Cursor::skip(std::size_t bytes) {
  if (at_ > data_->bytes.size() || bytes > data_->bytes.size() - at_) {
    throw Error(0, "the debugging information is cut short");
  }
  at_ += bytes;
}

std::uint64_t Cursor::fixed(std::size_t bytes) {
  skip(bytes);
  std::uint64_t value = 0;
  for (std::size_t i = 1; i <= bytes; ++i) value = value << 8 | data_->bytes[at_ - i];
  return value;
}

std::uint64_t Cursor::leb128() {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const std::uint64_t byte = fixed(1);
    if (shift < 64) value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
}

std::string Cursor::string() {
  std::string text;
  while (const auto letter = static_cast<char>(fixed(1))) text += letter;
  return text;
}

std::string_view Cursor::symbol() {
  const auto found = std::ranges::lower_bound(data_->relocations, at_, {}, &Relocation::offset);
  const bool is_here = found != data_->relocations.end() && found->offset == at_;
  skip(8);
  return is_here ? found->symbol : "";
}

const Value& Entry::operator[](Attribute attribute) const {
  static const Value nothing;
  const auto found = attributes.find(attribute);
  return found != attributes.end() ? found->second : nothing;
}

Entries read_entries(const Data& info, const Data& abbreviations) {
  constexpr std::size_t header_bytes = 11;
  const auto by_code = read_abbreviations(abbreviations);
  Entries entries{{0, {}}};
  std::size_t parent = 0;
  for (Cursor cursor(info, header_bytes); !cursor.at_end();) {
    const std::size_t place = cursor.position();
    const auto abbreviation = by_code.find(cursor.leb128());
    if (abbreviation == by_code.end()) {  // 0 ends a list of children
      parent = entries[parent].parent;
      continue;
    }
    Entry& entry = entries[place];
    entry.tag = abbreviation->second.tag;
    entry.parent = parent;
    for (const auto& [attribute, form] : abbreviation->second.fields) {
      entry.attributes[attribute] = read_value(cursor, form);
    }
    entries[parent].children.push_back(place);
    if (abbreviation->second.has_children) parent = place;
  }
  return entries;
}

}  // namespace sim::ptx::dwarf
