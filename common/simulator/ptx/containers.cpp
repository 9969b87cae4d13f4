#include "common/simulator/ptx/containers.hpp"

#include <cstring>
#include <stdexcept>
#include <utility>

#include "common/simulator/include/ptx_tools.hpp"

namespace sim {
namespace {

struct ContainerHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;
};

// The start of it.
struct EntryHeader {
  ptx::EntryKind kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t compressed_bytes;
};

template <typename Header>
Header header_at(const char* start) {
  Header header;
  std::memcpy(&header, start, sizeof header);
  return header;
}

std::vector<const char*> find_entries(const char* start, ptx::EntryKind kind) {
  const auto container = header_at<ContainerHeader>(start);
  std::vector<const char*> found;
  const char* at = start + container.header_bytes;
  for (const char* end = at + container.bytes; at < end;) {
    const auto entry = header_at<EntryHeader>(at);
    if (entry.header_bytes == 0 || std::cmp_greater(entry.header_bytes + entry.bytes, end - at))
      break;
    if (entry.kind == kind && entry.compressed_bytes == 0) found.push_back(at);
    at += entry.header_bytes + entry.bytes;
  }
  return found;
}

}  // namespace

std::vector<std::string_view> ptx::entries_in(const char* container, EntryKind kind) {
  std::vector<std::string_view> entries;
  for (const char* start : find_entries(container, kind)) {
    const auto entry = header_at<EntryHeader>(start);
    entries.emplace_back(start + entry.header_bytes, entry.bytes);
  }
  return entries;
}

std::string with_debug_ptx(std::string container, std::string text) {
  if (container.size() < sizeof(ContainerHeader)) return container;
  const std::vector<const char*> entries = find_entries(container.data(), ptx::EntryKind::ptx);
  if (entries.empty()) return container;
  text.resize(text.size() + 8 - text.size() % 8);
  auto entry = header_at<EntryHeader>(entries[0]);
  std::string added(entries[0], entry.header_bytes);
  entry.bytes = text.size();
  std::memcpy(added.data(), &entry, sizeof entry);
  added += text;

  auto header = header_at<ContainerHeader>(container.data());
  container.insert(header.header_bytes + header.bytes, added);
  header.bytes += added.size();
  std::memcpy(container.data(), &header, sizeof header);
  return container;
}

}  // namespace sim
