// The verdict on one exercise, and the rules that turn checks into a status and points.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "common/course/judge/catalog.hpp"
#include "common/topics/topics.hpp"

namespace tool {

enum class Status { passed, failed, not_started, not_checked };

struct Location {
  std::string file;
  int line = 0;
  std::string code;
  bool is_call_site = false;  // of the function that has the location before this one

  bool operator==(const Location&) const = default;
};

struct Check {
  std::string kind = {};  // build, answers, hazards, technique or speed
  std::string on = {};    // nvcc, simulator or gpu
  Status status = Status::not_checked;
  std::string message = {};
  std::string topic = {};  // the kind of failure
  std::vector<Location> locations = {};

  void add_note(const std::string& note) {
    message += message.empty() || note.empty() ? note : '\n' + note;
  }
};

struct Result {
  std::string name;
  std::string chapter;
  Status status = Status::not_started;
  double points = 0;
  double ungraded_points = 0;
  double max_points = 0;
  std::vector<Check> checks = {};  // a failure that came first, or explains others, stands first
  std::string explanation = {};    // the text that a person is shown
  std::map<std::string, std::uint32_t> sources = {};  // checksums of the files that were graded
  std::string estimate = {};  // of its speed; stored only as part of the explanation

  // Failed if it failed anywhere; otherwise passed if it passed anywhere.
  Status status_of(const std::string& kind) const;
  const Check* first_failure() const;  // or null
};

// An exercise's points for one check.
struct Share {
  std::string kind;
  double points = 0;
  Status status = Status::failed;  // passed is earned, and not_checked is neither earned nor lost
};

// One for the answers, and one for each further check that the exercise has.
std::vector<Share> shares_of(const Result& result, const Exercise& exercise);

double points_with(Status status, const std::vector<Share>& shares);

// Without the error that adding fractions leaves in the last digits.
double rounded(double points);

// Sets the status and the points from the checks.
void score(Result& result, const Exercise& exercise);

std::string to_string(Status status);

void to_json(nlohmann::ordered_json& json, const Location& location);
void to_json(nlohmann::ordered_json& json, const Result& result);
void from_json(const nlohmann::ordered_json& json, Result& result);

// Indented, and with any bytes that are not UTF-8 replaced.
std::string json_text(const nlohmann::ordered_json& json);

}  // namespace tool
