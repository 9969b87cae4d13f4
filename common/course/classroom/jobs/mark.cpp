#include "common/course/classroom/jobs/mark.hpp"

#include <nlohmann/json.hpp>

namespace classes {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const std::optional<tool::Result>& result) { return result ? Json(*result) : Json(); }

std::optional<tool::Result> unless_null(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<tool::Result>());
}

}  // namespace

void to_json(Json& json, const Mark& mark) {
  json = {{"fingerprint", mark.fingerprint},
          {"gpu", mark.gpu},
          {"fault", mark.fault},
          {"result", or_null(mark.result)},
          {"as_students_see", or_null(mark.as_students_see)},
          {"ordinary", or_null(mark.ordinary)},
          {"in_doubt", mark.is_in_doubt}};
}

void from_json(const Json& json, Mark& mark) {
  mark = {json.at("fingerprint"),
          json.at("gpu"),
          unless_null(json.at("result")),
          json.at("fault"),
          unless_null(json.value("as_students_see", Json())),
          unless_null(json.value("ordinary", Json())),
          json.value("in_doubt", false)};
}

}  // namespace classes
