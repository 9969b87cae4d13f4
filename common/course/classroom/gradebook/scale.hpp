// What a class's grades are out of. Points that could not be graded for anyone, such as those for
// speed on a machine with no GPU, are left out.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/course/classroom/gradebook/row.hpp"

namespace classes {

class Scale {
 public:
  // Add every row of the class before asking anything.
  void add(const Row& row);

  double out_of() const;
  double out_of(const std::string& exercise) const;
  double left_out() const;

  // The hand-set marks that are above a full score, as words for the instructor.
  std::vector<std::string> marks_above_full(const Row& row) const;

  // The student's points that were neither earned nor lost, although they count for the class.
  double still_open(const Row& row) const;

 private:
  struct Part {
    double points = 0;
    bool was_checked = false;  // for somebody
    bool was_missed = false;   // for somebody whose answers are right
  };
  using Key = std::pair<std::string, std::string>;  // an exercise and a kind of check

  bool counts(const Key& key) const;
  double points_where_counted_is(bool counted) const;

  std::map<Key, Part> parts_;
  bool used_gpu_ = false;
};

}  // namespace classes
