#include "common/course/classroom/reports/class_pages.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/course/classroom/gradebook/csv.hpp"
#include "common/course/classroom/gradebook/reports.hpp"
#include "common/course/classroom/python.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/lessons.hpp"
#include "common/support/console.hpp"
#include "common/support/excerpts.hpp"

namespace classes {
namespace {

Json exercise_for_pages(const tool::Catalog& catalog, const tool::Exercise& exercise,
                        const Scale& scale) {
  Json references = Json::object();
  for (const auto& [name, folder] : {std::pair("reference solution", catalog.root / "solutions"),
                                     {"plain reference solution", tool::plain_folder(catalog)}}) {
    if (exists(folder / exercise.file())) references[name] = folder / exercise.file();
  }
  Json given = Json::array();
  for (const Path& folder :
       {catalog.skeleton(exercise).parent_path(), catalog.chapter_folder(exercise)}) {
    if (!is_directory(folder)) continue;
    for (const Path& file : children(folder)) {
      if (is_source(file)) given.push_back(file);
    }
  }
  return {{"name", exercise.name},
          {"chapter", exercise.chapter},
          {"out_of", scale.out_of(exercise.name)},
          {"has_speed", exercise.has(kind::speed)},
          {"references", references},
          {"given", given}};
}

// The answer and the student's headers. The list of those came out of the sandbox.
std::vector<Path> files_of(const Cell& cell, const Path& answers) {
  std::vector<Path> files{answers / cell.exercise.file()};
  if (!cell.result) return files;
  for (const auto& [name, checksum] : cell.result->sources) {
    const Path file = (answers / name).lexically_normal();
    if (file != files[0] && is_within(file, answers) && is_regular_file(file))
      files.push_back(file);
  }
  return files;
}

std::string similar_csv(const Json& pairs) {
  std::string text = byte_order_mark +
                     "exercise,student_a,id_a,student_b,id_b,score,shared,typical_shared,same_text"
                     "\r\n";
  for (const Json& pair : pairs) {
    std::vector<std::string> fields;
    for (const Json& cell : pair.at("texts")) fields.push_back(text_field(cell));
    for (const Json& cell : pair.at("numbers")) fields.push_back(number_field(cell.get<double>()));
    fields.emplace_back(pair.at("same_text").get<bool>() ? "yes" : "no");
    text += csv_row(fields);
  }
  return text;
}

std::string closest_pairs(const Json& pairs) {
  if (pairs.empty()) return "No two answers share enough code to be listed in similar.csv.\n";
  std::string text = "The most similar answers, which similar.html shows side by side:\n";
  for (std::size_t i = 0; i < std::min<std::size_t>(pairs.size(), 5); ++i) {
    const Json& texts = pairs[i].at("texts");
    text += fmt::format("  {:.2f}  {}: {} and {}{}\n", pairs[i].at("numbers")[0].get<double>(),
                        texts[0].get<std::string>(), name_and_id({texts[1], texts[2], {}}),
                        name_and_id({texts[3], texts[4], {}}),
                        pairs[i].at("same_text").get<bool>() ? ", with the same text" : "");
  }
  return text + "Similarity is not proof of copying, and it changes no grade.\n";
}

}  // namespace

ClassPages::ClassPages(const tool::Catalog& catalog, const Gradebook& book,
                       const std::vector<tool::Exercise>& exercises, const Scale& scale,
                       const std::string& title, std::uint64_t seed)
    : catalog_(catalog), book_(book) {
  request_ = {{"root", catalog.root},
              {"title", title.empty() ? book.folder.filename().string() : title},
              {"seed", seed},
              {"out_of", scale.out_of()}};
  for (const tool::Exercise& exercise : exercises)
    request_["exercises"].push_back(exercise_for_pages(catalog, exercise, scale));
}

void ClassPages::add(const Row& row) {
  const Student& student = row.student;
  Json answers = Json::object();
  for (const Cell& cell : row.cells)
    answers[cell.exercise.name] = answer_in(cell, book_.answers(student.key));
  const bool may_be_shared = student.origin == Origin::gradescope && !student.uploads.empty();
  request_["students"].push_back(
      {{"name", shown(student.name)},
       {"id", shown(student.id)},
       {"submission", may_be_shared ? student.uploads[0].path.filename().string() : student.key},
       {"late", student.late.value_or(false)},
       {"total", number_or_null(row.total())},
       {"answers", answers}});
}

Json ClassPages::answer_in(const Cell& cell, const Path& answers) {
  const tool::Result result = cell.result.value_or(tool::Result());
  std::string measured;
  for (const tool::Check& check : result.checks) {
    if (check.kind == kind::speed && check.status == tool::Status::passed) measured = check.message;
  }
  const bool was_taken =
      cell.result || cell.problem.status == not_graded || cell.problem.status == not_checked;
  const bool is_started = was_taken && tool::is_started(catalog_, cell.exercise, answers);
  return {{"status", cell.result ? tool::to_string(result.status) : "no_grade"},
          {"points", number_or_null(cell.points())},
          {"failure", failure_in(cell)},
          {"gpu", cell.mark.gpu},
          {"measured", measured},
          {"explanation", result.status == tool::Status::passed ? result.explanation : ""},
          {"files", is_started ? files_of(cell, answers) : std::vector<Path>()}};
}

Json ClassPages::failure_in(const Cell& cell) {
  const tool::Check* first = cell.result ? cell.result->first_failure() : nullptr;
  if (first == nullptr) return nullptr;
  std::string& section = sections_[{cell.exercise.name, first->topic}];
  if (section.empty()) section = tool::section_to_read(catalog_, cell.exercise, first->topic);
  return {{"kind", first->kind},
          {"topic", first->topic},
          {"advice", advice_on(first->topic)},
          {"message", sys::first_lines(first->message, 2)},
          {"code", first->locations.empty() ? "" : sys::first_lines(first->locations[0].code, 1)},
          {"section", section}};
}

Json ClassPages::write_page(const std::string& step, const std::string& name, WrittenFiles& files) {
  const sys::ScratchFolder scratch;
  sys::show_progress("Writing " + name + "...");
  request_["page"] = absolute(scratch / name);
  Json answer = ask_python(catalog_, "reports", step, request_);
  files.write(book_.folder / name, sys::read_file(scratch / name));
  return answer;
}

std::string ClassPages::write_similar(WrittenFiles& files, const std::string& answers_digest,
                                      bool afresh) {
  const Path spreadsheet = book_.folder / "similar.csv";
  const Json earlier = load_fields(book_.settings()).value("similar", Json::object());
  if (!afresh && earlier.value("answers", "") == answers_digest && exists(spreadsheet) &&
      exists(book_.folder / "similar.html")) {
    return earlier.at("summary");
  }
  const Json pairs = write_page("similar", "similar.html", files);
  files.write(spreadsheet, similar_csv(pairs));
  std::string summary = closest_pairs(pairs);
  store_fields(book_.settings(),
               {{"similar", {{"answers", answers_digest}, {"summary", summary}}}});
  return summary;
}

std::string ClassPages::write(WrittenFiles& files, const Submissions& submissions, bool afresh) {
  std::string answers = tool::json_text(Json::array({request_["title"], submissions.exercises}));
  for (std::size_t i = 0; i < submissions.students.size(); ++i) {
    const Json& student = request_["students"][i];
    answers += submissions.intakes[i].fingerprint + submissions.students[i].key;
    answers += student["submission"].get<std::string>();
    for (const Json& answer : student["answers"])
      answers += tool::json_text(answer["files"].size());
  }
  std::string text;
  std::vector<std::string> unwritten{"class.html", "similar.html", "similar.csv"};
  try {
    write_page("overview", unwritten.front(), files);
    unwritten.erase(unwritten.begin());
    text = "class.html shows the results, the common mistakes and the fastest answers.\n";
    text += write_similar(files, digest(answers), afresh);
  } catch (const std::runtime_error& error) {
    // A report from an earlier run would be taken for this one's.
    for (const std::string& name : unwritten) files.remove(book_.folder / name);
    text += fmt::format("{} could not be written, which does not affect the grades: {}\n",
                        fmt::join(unwritten, ", "), sys::last_lines(error.what(), 3));
  }
  sys::show_progress("");
  return text;
}

}  // namespace classes
