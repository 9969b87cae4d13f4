#include "common/simulator/include/event_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

namespace sim {
namespace {

// A dying program pads its trace with zeros.
CallStack call_stack_of(const nlohmann::json& frames) {
  CallStack stack;
  for (const nlohmann::json& frame : frames) {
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

// A frame is an address in the program, a library and an address in it, or a file and a line.
void EventFile::write(EventType type, const Details& details) const {
  using Json = nlohmann::json;
  Json json{
      {"event", type}, {"count", details.count}, {"topic", details.topic}, {"text", details.text}};
  if (!details.kind.empty()) json["kind"] = details.kind;
  for (const Trace& trace : details.places) {
    Json frames = Json::array();
    for (const auto& [address, file, line, library] : trace)
      frames.push_back(file != nullptr      ? Json::array({file, line})
                       : library != nullptr ? Json{{"library", library}, {"address", address}}
                                            : Json(address));
    json["places"].push_back(frames);
  }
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
      const auto json = nlohmann::json::parse(line);
      Event event{json.at("event"), json.at("text"), json.at("topic"), json.value("kind", "")};
      for (const nlohmann::json& frames : json.value("places", nlohmann::json::array()))
        event.places.push_back(call_stack_of(frames));
      event.count = json.value("count", event.count);
      events.push_back(std::move(event));
    } catch (const nlohmann::json::exception&) {
      continue;
    }
  return events;
}

}  // namespace sim
