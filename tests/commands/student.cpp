#include "tests/commands/student.hpp"

#include <nlohmann/json.hpp>

Student::Student() {
  auto copy = nlohmann::json::parse(sys::read_file(catalog.build / "catalog.json"));
  copy["root"] = root;
  sys::write_file(root / "build/catalog.json", copy.dump());
  copy_file(catalog.build / "workbook", root / "build/workbook");
  for (const char* name : {"chapters", "common"})
    create_directory_symlink(catalog.root / name, root / name);
  for (const tool::Exercise& exercise : catalog.exercises) {
    sys::write_file(file(exercise), sys::read_file(catalog.skeleton(exercise)));
  }
}

sys::Outcome Student::workbook(const sys::Command& arguments) const {
  using sys::operator+;
  return sys::run(sys::Command{root / "build/workbook"} + arguments, root,
                  {.time = std::chrono::minutes(10)});
}

sys::Outcome Student::shell(const std::string& script) const {
  return sys::run({"env", "XDG_CACHE_HOME=" + (scratch / "cache").string(), "bash", "-c", script},
                  root, {.time = std::chrono::minutes(10)});
}

void Student::touch(const tool::Exercise& exercise) const {
  sys::write_file(file(exercise), sys::read_file(file(exercise)) + "namespace started {}\n");
}

sys::Path Student::solution(const tool::Exercise& exercise) const {
  sys::Path path = catalog.root / "solutions" / exercise.file();
  if (!exists(path)) SKIP("this copy has no solutions");
  return path;
}
