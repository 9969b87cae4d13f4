#include <catch2/catch_test_macros.hpp>

#include "common/course/judge/places.hpp"
#include "common/simulator/include/event_file.hpp"
#include "common/simulator/include/simulation.hpp"

void launch_with_no_blocks();

TEST_CASE("a place in a shared library is found") {
  const sys::ScratchFolder scratch;
  sim::EventFile events;
  events.open(scratch / "events");
  sim::simulation().on_diagnostic([events](const sim::Diagnostic& diagnostic) {
    events.write(sim::EventType::failure, {.places = {diagnostic.where}});
  });
  launch_with_no_blocks();

  const auto event = sim::read_events(scratch / "events").at(0);
  const std::vector<tool::Location> locations = tool::locate_all(
      std::filesystem::read_symlink("/proc/self/exe"), event.places,
      [](const sys::Path& file, int line) { return tool::read_location(file, line, file); });
  REQUIRE(locations.size() == 1);
  CHECK(locations[0].code == "nothing<<<0, 1>>>();");
}
