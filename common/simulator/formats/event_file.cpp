#include "common/simulator/include/event_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

// The library has this function. Compiling it again would take longer than the rest of fmt.
#if FMT_VERSION == 90100
extern template void fmt::detail::vformat_to(buffer<char>&, string_view, format_args, locale_ref);
#endif

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& value) {
    to = value ? json(*value) : json();
  }
  static void from_json(const json& from, std::optional<T>& value) {
    if (!from.is_null()) value = from.get<T>();
  }
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(dim3, x, y, z)

namespace sim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Participant::Thread, grid, block, block_number, number)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Participant::Mbarrier, name, parity, missing_arrivals,
                                   missing_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Participant::CountedBarrier, number, threads, arrived)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Participant, deed, operation, thread, mbarrier, counted_barrier)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArrayShape, element_size, extents, is_scalar)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, name, start, size, shape, freed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Element, region, address, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Evidence, problem, participants, element, numbers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, severity, code, detail, note, evidence, consequence)

namespace {

using Json = nlohmann::json;

// A frame is an address in the program, a library and an address in it, or a file and a line.
Json frames_of(const Trace& trace) {
  Json frames = Json::array();
  for (const auto& [address, file, line, library] : trace)
    frames.push_back(file != nullptr      ? Json::array({file, line})
                     : library != nullptr ? Json{{"library", library}, {"address", address}}
                                          : Json(address));
  return frames;
}

// A dying program pads its trace with zeros.
CallStack call_stack_of(const Json& frames) {
  CallStack stack;
  for (const Json& frame : frames) {
    if (frame.is_array()) {
      stack.lines.emplace_back(frame.at(0), frame.at(1));
    } else if (frame != 0) {
      const std::string library = frame.is_object() ? frame.at("library") : "";
      if (stack.host.empty() || stack.host.back().library != library)
        stack.host.push_back({library});
      stack.host.back().addresses.push_back(frame.is_object() ? frame.at("address") : frame);
    }
  }
  return stack;
}

}  // namespace

void EventFile::open(const std::string& path) {
  file_ = ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
  if (file_ < 0) throw std::runtime_error("cannot write " + path);
}

void EventFile::write_line(std::string_view line) const {
  if (::write(file_, line.data(), line.size()) < 0) std::_Exit(EXIT_FAILURE);
}

void EventFile::write(EventType type, const Details& details) const {
  Json json{
      {"event", type}, {"count", details.count}, {"topic", details.topic}, {"text", details.text}};
  if (!details.kind.empty()) json["kind"] = details.kind;
  for (const Trace& trace : details.places) json["places"].push_back(frames_of(trace));
  if (details.diagnostic != nullptr) json["diagnostic"] = *details.diagnostic;
  if (!details.allocation.empty()) json["allocation"] = frames_of(details.allocation);
  write_line(json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

void EventFile::write_in_signal_handler(EventType type, const char* topic, const char* text,
                                        const FixedTrace& place) const {
  fmt::basic_memory_buffer<char, 1 << 15> json;  // room enough never to allocate
  const fmt::appender out(json);
  fmt::format_to(out, R"({{"event":{},"topic":"{}","text":"{}","places":[[0)",
                 static_cast<int>(type), topic, text);
  for (const auto& [address, file, line, library] : place) {
    file != nullptr ? fmt::format_to(out, ",[{:?},{}]", file, line)
    : library != nullptr
        ? fmt::format_to(out, R"(,{{"library":{:?},"address":{}}})", library, address)
        : fmt::format_to(out, ",{}", address);
  }
  fmt::format_to(out, "]]}}\n");
  write_line({json.data(), json.size()});
}

std::vector<Event> read_events(const std::string& path) {
  std::vector<Event> events;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) try {
      const auto json = Json::parse(line);
      Event event{json.at("event"), json.at("text"), json.at("topic"), json.value("kind", "")};
      for (const Json& frames : json.value("places", Json::array()))
        event.places.push_back(call_stack_of(frames));
      event.count = json.value("count", event.count);
      json.value("diagnostic", Json()).get_to(event.diagnostic);
      event.allocation = call_stack_of(json.value("allocation", Json::array()));
      events.push_back(std::move(event));
    } catch (const Json::exception&) {
      continue;
    }
  return events;
}

}  // namespace sim
