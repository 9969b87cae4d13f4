// DWARF's encoding: a tree of entries, each with a tag and attributes. The numbers are those of
// version 2 of the standard.
#pragma once

#include "common/simulator/ptx/syntax.hpp"

namespace sim::ptx::dwarf {

enum class Tag {
  none = 0,
  array = 0x01,
  class_type = 0x02,
  enumeration = 0x04,
  parameter = 0x05,
  pointer = 0x0f,
  reference = 0x10,
  structure = 0x13,
  type_alias = 0x16,
  union_type = 0x17,
  base_type = 0x24,
  const_type = 0x26,
  function = 0x2e,
  variable = 0x34,
  volatile_type = 0x35,
  restrict_type = 0x37,
};

enum class Attribute {
  location = 0x02,
  name = 0x03,
  byte_size = 0x0b,
  low_pc = 0x11,
  high_pc = 0x12,
  upper_bound = 0x2f,
  abstract_origin = 0x31,
  count = 0x37,
  member_location = 0x38,
  encoding = 0x3e,
  type = 0x49,
};

// Reads a section's bytes in order.
class Cursor {
 public:
  Cursor(const Data& data, std::size_t at) : data_(&data), at_(at) {}

  std::size_t position() const { return at_; }
  bool at_end() const { return at_ >= data_->bytes.size(); }
  void skip(std::size_t bytes);
  std::uint64_t fixed(std::size_t bytes);
  std::uint64_t leb128();
  std::string string();
  // Reads an address, and returns the symbol that it is written as, if any.
  std::string_view symbol();

 private:
  const Data* data_;
  std::size_t at_;
};

struct Value {
  std::uint64_t number = 0;  // for a block, its length
  std::string text = {};
  std::string_view symbol = {};
  std::optional<Cursor> block = {};
};

struct Entry {
  Tag tag{};
  std::map<Attribute, Value> attributes;
  std::vector<std::size_t> children;
  std::size_t parent = 0;

  // Zero and empty if the entry lacks it.
  const Value& operator[](Attribute attribute) const;
};

// By their place in .debug_info, which is how they refer to each other.
using Entries = std::map<std::size_t, Entry>;
Entries read_entries(const Data& info, const Data& abbreviations);

}  // namespace sim::ptx::dwarf
