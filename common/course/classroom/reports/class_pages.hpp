// class.html, similar.html and similar.csv. The Python in this folder works them out.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/course/classroom/gradebook/scale.hpp"
#include "common/course/classroom/gradebook/submissions.hpp"
#include "common/course/classroom/gradebook/written_files.hpp"

namespace classes {

class ClassPages {
 public:
  ClassPages(const tool::Catalog& catalog, const Gradebook& book,
             const std::vector<tool::Exercise>& exercises, const Scale& scale,
             const std::string& title, std::uint64_t seed);

  void add(const Row& row);

  // Returns a few lines for the summary. A report that fails is named there, and costs no grade.
  // The answers are compared again only if they have changed, or if `afresh`.
  std::string write(WrittenFiles& files, const Submissions& submissions, bool afresh);

 private:
  Json answer_in(const Cell& cell, const Path& answers);
  Json failure_in(const Cell& cell);
  Json write_page(const std::string& step, const std::string& name, WrittenFiles& files);
  std::string write_similar(WrittenFiles& files, const std::string& answers_digest, bool afresh);

  const tool::Catalog& catalog_;
  const Gradebook& book_;
  Json request_;
  std::map<std::pair<std::string, std::string>, std::string> sections_;  // by exercise and topic
};

}  // namespace classes
