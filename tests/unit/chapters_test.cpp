// What every chapter must supply.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "common/course/judge/lessons.hpp"
#include "common/simulator/include/codes.hpp"
#include "common/topics/topics.hpp"

using namespace tool;

TEST_CASE("every exercise has three hints and a section to read") {
  const Catalog catalog = Catalog::load(BUILD_FOLDER);
  for (const Exercise& exercise : catalog.exercises) {
    INFO(exercise.name);
    CHECK(hints_for(catalog, exercise).size() == 3);
    CHECK(section_to_read(catalog, exercise, exercise.name).ends_with('"'));
  }
}

TEST_CASE("every cause of a failure leads to a section of its own") {
  const Catalog catalog = Catalog::load(BUILD_FOLDER);
  const Exercise& last = catalog.exercises.back();
  const std::string without_cause = section_to_read(catalog, last, last.name);
  for (const Topic& topic : topic::all) {
    INFO(topic.c_str());
    CHECK((section_to_read(catalog, last, topic) != without_cause) == topic.is_cause);
  }
}

TEST_CASE("every code of the simulator is a topic of the course") {
  for (int number = 0; number < static_cast<int>(sim::Code::unsupported); ++number) {
    const std::string spelling = spelling_of(static_cast<sim::Code>(number));
    INFO(spelling);
    CHECK(std::ranges::count(topic::all, spelling, &Topic::c_str) == 1);
  }
}

TEST_CASE("a topic leads to the exercise's own chapter, or else to the first that covers it") {
  const Catalog catalog = Catalog::load(BUILD_FOLDER);
  const auto section = [&](const char* name) {
    return section_to_read(catalog, catalog.select_one(name), topic::misaligned);
  };
  CHECK(section("histogram").starts_with("chapter 7"));
  CHECK(section("softmax") == "chapter 2, \"Alignment\"");
}

TEST_CASE("a section may take a topic for one exercise alone") {
  const sys::ScratchFolder scratch;
  Catalog catalog = Catalog::load(BUILD_FOLDER);
  catalog.root = scratch / "book";
  Exercise exercise = catalog.exercises.front();
  create_directories(catalog.root / "chapters" / exercise.chapter);
  sys::write_file(catalog.root / "chapters" / exercise.chapter / "README.md",
                  "## General\n<!-- topics: leak -->\n## Special\n<!-- topics: one:leak -->\n");
  exercise.name = "one";
  CHECK(section_to_read(catalog, exercise, "leak").ends_with("\"Special\""));
  exercise.name = "another";
  CHECK(section_to_read(catalog, exercise, "leak").ends_with("\"General\""));
}

TEST_CASE("a chapter or an exercise may be named in several ways") {
  const Catalog catalog = Catalog::load(BUILD_FOLDER);
  const Exercise& last = catalog.exercises.back();
  for (const std::string& name : {last.name, "exercises/" + last.file().string()}) {
    CHECK(catalog.select_one(name).name == last.name);
  }
  for (const std::string& name : {last.chapter, std::to_string(chapter_number(last.chapter)),
                                  "exercises/" + last.chapter + "/"}) {
    CHECK(catalog.select({name}).back().name == last.name);
    CHECK(catalog.select({name}).front().chapter == last.chapter);
  }
  CHECK_THROWS_WITH(catalog.select({"nonesuch"}), Catch::Matchers::ContainsSubstring(last.name));
}
