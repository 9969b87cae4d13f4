#include "common/course/classroom/python.hpp"

#include <nlohmann/json.hpp>

#include "common/course/judge/result.hpp"

namespace classes {

Json ask_python(const tool::Catalog& catalog, const std::string& package, const std::string& step,
                const Json& request) {
  const sys::ScratchFolder scratch;
  const sys::Path input = absolute(scratch / "request.json");
  const sys::Path output = absolute(scratch / "answer.json");
  sys::write_file(input, tool::json_text(request));
  const sys::Outcome outcome = sys::run(
      {"bash", catalog.root / "common/course/classroom/python.sh", package, step, input, output},
      ".", {.time = std::chrono::hours(1)});
  if (outcome.succeeded()) return Json::parse(sys::read_file(output));
  throw std::runtime_error(outcome.ending == sys::Ending::exited
                               ? sys::trimmed(outcome.output)
                               : "Python ran out of time or memory, or was stopped");
}

}  // namespace classes
