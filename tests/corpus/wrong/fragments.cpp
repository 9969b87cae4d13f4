// Mistakes with fragments in shared memory that a card usually lets pass.
#include "tests/corpus/corpus.hpp"

using corpus::Answer;

TEST_CASE("half_gram: no __syncwarp after the fragments are stored") {
  Answer("half_gram", "solutions")
      .change("__syncwarp();  // each lane reads what others have stored", "")
      .fails("hazards", "race-in-warp")
      .says("__syncwarp() must follow store_matrix_sync");
}

TEST_CASE("half_gram: a shared array with no declared alignment") {
  Answer("half_gram")
      .change("__align__(fragment_alignment) __half rows", "__half rows")
      .fails("hazards", "fragment-alignment", "load_matrix_sync")
      .says("Declare the array with __align__(32)");
}
