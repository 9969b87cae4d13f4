#include "common/simulator/checks/matrix_rules.hpp"

#include "tests/simulator/script.hpp"

using namespace script;

namespace {

class Fragments : public Script<MatrixRules> {
 public:
  // Moves a tile of halves. Each lane's pointer is `step` bytes past that of the lane before.
  void move(Address start, std::uint32_t stride, int line_length = 16, Address step = 0) {
    PerLane<Address> starts;
    for (int lane = 0; lane < warp_size; ++lane) starts[lane] = start + lane * step;
    PerLane<std::uint32_t> strides;
    strides.fill(stride);
    check.on_matrix_call({actor({}),
                          all_lanes,
                          0,
                          {{all_lanes, starts.data(), strides.data(), 16, line_length, &tile}}});
  }
};

}  // namespace

TEST_CASE_METHOD(Fragments, "a fragment's pointer is a multiple of 32 bytes, unless it is narrow") {
  move(96, 24);
  move(16, 8, 8);
  CHECK(hazards.empty());
  move(16, 16);
  CHECK(kinds() == Kinds{"fragment-alignment"});
}

TEST_CASE_METHOD(Fragments, "a shared array must be declared with the alignment of a fragment") {
  tile.declared_alignment = 32;
  move(tile.start, 16);
  tile.declared_alignment = 16;
  move(tile.start, 8, 8);
  CHECK(hazards.empty());
  move(tile.start, 16);
  REQUIRE(kinds() == Kinds{"fragment-alignment"});
  CHECK(message_of(hazards[0]) ==
        "thread 0 of block 0 gives a fragment a pointer into tile, whose alignment is only 16, but "
        "a fragment needs 32 bytes. Declare the array with __align__(32)");
}

TEST_CASE_METHOD(Fragments, "code may round a pointer into a misaligned array up by itself") {
  tile.declared_alignment = 2;
  tile.start += 16;
  move(tile.start + 16, 16);
  CHECK(hazards.empty());
}

TEST_CASE_METHOD(Fragments, "a fragment's leading dimension is a multiple of 16 bytes") {
  move(0, 20);
  REQUIRE(kinds() == Kinds{"fragment-alignment"});
  CHECK(message_of(hazards[0]) ==
        "thread 0 of block 0 gives a fragment a leading dimension of 20, which is 40 bytes, but it "
        "must be a multiple of 16 bytes");
}

TEST_CASE_METHOD(Fragments, "the lanes give one pointer for a fragment") {
  move(0, 16, 16, 32);
  CHECK(kinds() == Kinds{"fragment-warp"});
}

TEST_CASE_METHOD(Fragments, "a product of fragments needs a whole warp") {
  check.on_matrix_call({actor({}), all_lanes, 4096});
  CHECK(hazards.empty());
  check.on_matrix_call({actor({}), 0xffff, 4096});
  CHECK(kinds() == Kinds{"fragment-warp"});
}
