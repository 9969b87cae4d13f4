#include "common/simulator/checks/bounds.hpp"

#include "tests/simulator/script.hpp"

using namespace script;
using BoundsScript = Script<Bounds>;
using Fault = StrayAccess::Fault;

TEST_CASE_METHOD(BoundsScript,
                 "an overrun names the thread, the element and the size, once for each place") {
  const StrayAccess overrun{actor({1, 32}), 3, load, Fault::outside, &data, data.start + 256, 4};
  check.on_stray_access(overrun);
  check.on_stray_access(overrun);
  REQUIRE(kinds() == Kinds{"out-of-bounds"});
  CHECK(message_of(hazards[0]) == "thread 35 of block 1 reads data[64], but data has 64 elements");
  CHECK(hazards[0].where[0].line == 1);
}

TEST_CASE_METHOD(BoundsScript, "a shared array is spelled with its subscripts") {
  check.on_stray_access({actor({}), 0, store, Fault::outside, &tile, tile.start + 260, 4});
  REQUIRE(kinds() == Kinds{"shared-out-of-bounds"});
  CHECK(message_of(hazards[0]) ==
        "thread 0 of block 0 writes tile[8][1], but tile has 8 by 8 elements");
}

TEST_CASE_METHOD(BoundsScript, "each kind of bad pointer has its own report") {
  check.on_stray_access({actor({}), 0, load, Fault::outside, nullptr, 8, 4});
  check.on_stray_access({actor({}), 0, load, Fault::outside, nullptr, address_of(this), 4});
  check.on_stray_access({actor({}), 0, load, Fault::misaligned, &data, data.start + 4, 16});
  check.on_host_access({actor({}).site, &data, data.start, 4, false});
  data.freed = true;
  check.on_stray_access({actor({}), 0, load, Fault::outside, &data, data.start, 4});
  CHECK(kinds() ==
        Kinds{"wild-pointer", "host-pointer", "misaligned", "device-pointer", "use-after-free"});
}

TEST_CASE_METHOD(BoundsScript, "host code may touch managed memory, within its bounds") {
  data.space = Space::managed;
  check.on_host_access({actor({}).site, &data, data.start + 252, 4, true});
  CHECK(hazards.empty());
  check.on_host_access({actor({}).site, &data, data.start + 256, 4, true});
  CHECK(kinds() == Kinds{"out-of-bounds"});
}
