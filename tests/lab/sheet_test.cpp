#include "common/lab/sheet/sheet.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

using namespace lab;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("A sheet comes back as it was written, and its text is never a formula") {
  const sys::ScratchFolder folder;
  Sheet sheet{{"name", "value"},
              {{{"name", "=1+1"}, {"value", "-2.5"}}, {{"name", "'a', \"b\""}, {"value", ""}}}};
  sheet.add_fact("command", "./workbook lab --only a,b\n@second");
  sheet.write(folder / "a.csv");

  CHECK_THAT(sys::read_file(folder / "a.csv"), ContainsSubstring("\n'=1+1,-2.5\n"));
  const Sheet back = Sheet::read(folder / "a.csv");
  CHECK(back.rows == sheet.rows);
  CHECK(back.facts == sheet.facts);
  CHECK(number_in(back.rows[0], "value") == -2.5);
  CHECK(std::isnan(number_in(back.rows[1], "value")));
  CHECK_THROWS_WITH(number_in(back.rows[0], "name"), ContainsSubstring("not a number"));
}

TEST_CASE("A damaged sheet, or one of another format, is refused") {
  const sys::ScratchFolder folder;
  sys::write_file(folder / "new.csv", "# format,2\na,b\n");
  CHECK_THROWS_WITH(Sheet::read(folder / "new.csv"), ContainsSubstring("new.csv"));
  sys::write_file(folder / "short.csv", "# format,1\na,b\n1\n");
  CHECK_THROWS_WITH(Sheet::read(folder / "short.csv"), ContainsSubstring("line 3"));
}

TEST_CASE("Figures have three digits, and counts are exact") {
  CHECK(figure(0.012345) == "0.0123");
  CHECK(figure(2) == "2.00");
  CHECK(figure(99.97) == "100");
  CHECK(figure(3102.4) == "3,100");
  CHECK(figure(NAN).empty());
  CHECK(count(0) == "0");
  CHECK(count(8193) == "8,193");
  CHECK(count(1 << 20) == "2^20");
  CHECK(count(1e8) == "10^8");
  CHECK(count(NAN).empty());
  CHECK(duration(3.49e-6) == "3.49 µs");
  CHECK(duration(45.7) == "45.7 s");
  CHECK(to_cell(1 << 28) == "268435456");
}
