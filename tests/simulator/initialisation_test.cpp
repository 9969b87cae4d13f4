#include "common/simulator/checks/initialisation.hpp"

#include "tests/simulator/script.hpp"

using namespace script;
using Writes = Script<Initialisation>;

TEST_CASE_METHOD(Writes, "the first element that nothing has written is named") {
  warp({}, 0xff, store, data, 0, 4);
  warp({}, 0xff, load, data, 0, 4);
  CHECK(hazards.empty());
  warp({}, all_lanes, load, data, 0, 4);
  REQUIRE(kinds() == Kinds{"uninitialised"});
  CHECK(message_of(hazards[0]) == "thread 8 of block 0 reads data[8], which nothing has written");
  CHECK(hazards[0].severity == Severity::suspicion);
}

TEST_CASE_METHOD(Writes, "garbage that an atomic has added to is a hazard once it is copied out") {
  warp({}, all_lanes, store, data, 4, 4);
  touch({}, atomic(), data, 0);
  check.on_transfer({running, &data, data.start + 4, 128, false});
  REQUIRE(hazards.size() == 1);
  check.on_transfer({running, &data, data.start, 16, false});
  REQUIRE(hazards.size() == 2);
  CHECK(hazards[1].severity == Severity::hazard);
  CHECK(message_of(hazards[1]) ==
        "thread 0 of block 0 updates data[0], which nothing has written, and that garbage reaches "
        "a result");
}

TEST_CASE_METHOD(Writes, "a copy initialises its target, until that is called garbage") {
  check.on_transfer({running, &data, data.start, 256, true});
  warp({}, all_lanes, load, data, 0, 8);
  CHECK(hazards.empty());
  data.garbage_byte = 0xff;
  check.on_garbage({&data, data.start, 256});
  touch({}, atomic(), data, 0);
  REQUIRE(kinds() == Kinds{"not-cleared"});
  CHECK(hazards[0].severity == Severity::suspicion);
}

TEST_CASE_METHOD(Writes, "a struct's padding may be loaded and copied") {
  touch({}, store, data, 0);
  warp({}, 1, load, data, 0, 0, 16);
  touch({}, {.reads = true, .is_only_copied = true}, data, 3);
  check.on_transfer({running, &data, data.start, 16, false});
  CHECK(hazards.empty());
  check.on_transfer({running, &data, data.start, 32, false});
  CHECK(kinds() == Kinds{"uninitialised"});
}

TEST_CASE_METHOD(Writes, "each block's shared memory starts unwritten") {
  touch({0}, store, tile, 5);
  touch({0}, load, tile, 5);
  CHECK(hazards.empty());
  touch({1}, load, tile, 5);
  check.on_block_start({0, 2, 256});
  touch({0}, load, tile, 5);
  CHECK(kinds() == Kinds{"uninitialised-shared", "uninitialised-shared"});
}
