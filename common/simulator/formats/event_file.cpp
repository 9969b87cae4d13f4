#include "common/simulator/include/event_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

namespace sim {

void EventFile::open(const std::string& path) {
  file_ = ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
  if (file_ < 0) throw std::runtime_error("cannot write " + path);
}

void EventFile::write_line(std::string_view line) const {
  if (::write(file_, line.data(), line.size()) < 0) std::_Exit(EXIT_FAILURE);
}

// A frame is an address in the program, a library and an address in it, or a file and a line.
void EventFile::write(std::string_view event, const Details& details) const {
  using Json = nlohmann::json;
  Json json{{"event", event}, {"topic", details.topic}, {"text", details.text}};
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

void EventFile::write_in_signal_handler(const char* event, const char* topic, const char* text,
                                        const FixedTrace& place) const {
  fmt::basic_memory_buffer<char, 1 << 15> json;  // room enough never to allocate
  const fmt::appender out(json);
  fmt::format_to(out, R"({{"event":"{}","topic":"{}","text":"{}","places":[[0)", event, topic,
                 text);
  for (const auto& [address, file, line, library] : place) {
    file != nullptr ? fmt::format_to(out, ",[{:?},{}]", file, line)
    : library != nullptr
        ? fmt::format_to(out, R"(,{{"library":{:?},"address":{}}})", library, address)
        : fmt::format_to(out, ",{}", address);
  }
  fmt::format_to(out, "]]}}\n");
  write_line({json.data(), json.size()});
}

}  // namespace sim
