// One student, jo, with a mark of the test's choosing for the exercise `add`.
#pragma once

#include "common/course/classroom/gradebook/reports.hpp"
#include "tests/class/fixtures.hpp"

namespace classes {

using tool::Check;
using tool::Status;

inline const Check answers_pass{"answers", "simulator", Status::passed};
inline const Check hazards_pass{"hazards", "simulator", Status::passed};
inline const Check too_slow{"speed", "gpu", Status::failed, "slow"};

inline const Check answers_fail{"answers", "simulator", Status::failed, "n = 0 fails"};
inline const Check hazards_fail{"hazards", "simulator", Status::failed, "a race"};

inline Mark mark_of(const std::vector<Check>& checks) {
  return {"files", "",
          tool::Result{.name = "add", .chapter = "ch01", .points = 999, .checks = checks}};
}

struct Marking : SmallWorkbook {
  Row row_for(const Mark& mark, const std::string& name = "jo") const {
    sys::write_file(book.answers("jo") / "ch01/add.cu", "an answer");
    book.save("jo", {{"add", mark}});
    return make_row(catalog, book, catalog.exercises, {name, "", {}, {}, false, "", "jo"},
                    {{}, {}, "files"});
  }

  std::string line_for(const Mark& mark, const std::string& name = "jo") const {
    return csv_line(row_for(mark, name));
  }

  void set_marking(const std::string& fields) {
    sys::write_file(root / "chapters/marking.json", R"({"format": 1, )" + fields + "}");
    catalog.exercises[0].marking = tool::Marking::load(root.path());
  }

  Gradebook book{root / "grades"};
};

}  // namespace classes
