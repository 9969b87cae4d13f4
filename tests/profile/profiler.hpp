// A student who runs `workbook profile`.
#pragma once

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "tests/programs/learner.hpp"

using Json = nlohmann::json;

struct Profiler : Learner {
  Profiler() { create_directories(folder); }

  sys::Outcome profile(const std::string& arguments) const {
    return script("\"$workbook\" profile --json p.json " + arguments);
  }
  Json report() const { return Json::parse(sys::read_file(folder / "p.json")); }

  // The launches of a program, which must succeed.
  Json launches_of(const std::string& source, const std::string& options = "") const {
    write("main.cu", source);
    const sys::Outcome outcome = profile("main.cu " + options);
    INFO(outcome.output);
    REQUIRE(outcome.succeeded());
    return report().at("launches");
  }

  // The solution, with some of its text replaced.
  void answer(const std::string& name, const std::map<std::string, std::string>& changes) const {
    const tool::Exercise exercise = catalog.select_one(name);
    std::string text = sys::read_file(solution(exercise));
    for (const auto& [before, after] : changes) {
      REQUIRE_THAT(text, ContainsSubstring(before));
      boost::replace_first(text, before, after);
    }
    sys::write_file(file(exercise), text);
  }
};

inline std::string topics_of(const Json& launch) {
  std::string topics;
  for (const Json& advice : launch.at("advice")) {
    CHECK_THAT(advice.at("read").get<std::string>(), ContainsSubstring("chapter"));
    topics += advice.at("topic").get<std::string>() + ' ';
  }
  return topics;
}
