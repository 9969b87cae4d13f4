#include "common/course/judge/marking.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

namespace tool {
namespace {

using Json = nlohmann::ordered_json;
constexpr int marking_format = 1;

double number_up_to(double most, const std::string& name, const Json& value) {
  if (value.is_number() && value >= 0 && value <= most) return value;
  throw std::runtime_error(
      fmt::format("\"{}\" is {}, and must be a number from 0 to {}", name, value.dump(), most));
}

void read_weights(const Json& json, Marking& marking) {
  for (const auto& [kind, weight] : json.get_ref<const Json::object_t&>()) {
    if (!marking.weights.contains(kind)) {
      throw std::runtime_error(
          fmt::format("\"{}\" is not one of answers, hazards, technique and speed", kind));
    }
    marking.weights[kind] = number_up_to(1000, kind, weight);
  }
  if (marking.weights.at("answers") == 0)
    throw std::runtime_error("the weight of \"answers\" must be more than 0");
}

Marking read_marking(const Json& json) {
  if (json.value("format", Json()) != marking_format)
    throw std::runtime_error(fmt::format("this workbook reads \"format\": {}", marking_format));
  Marking marking;
  for (const auto& [name, value] : json.items()) {
    if (name == "weights") {
      read_weights(value, marking);
    } else if (name == "edge_case_share") {
      marking.edge_case_share = number_up_to(1, name, value);
    } else if (name != "format") {
      throw std::runtime_error(
          fmt::format("\"{}\" is not one of format, weights and edge_case_share", name));
    }
  }
  return marking;
}

}  // namespace

Marking Marking::load(const sys::Path& root) {
  const sys::Path file = root / "chapters/marking.json";
  try {
    return exists(file) ? read_marking(Json::parse(sys::read_file(file))) : Marking();
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace tool
