// Every exercise, as each folder of whole answers has it.
#include <catch2/internal/catch_test_registry.hpp>

#include "tests/corpus/corpus.hpp"

namespace {

class Passes : public Catch::ITestInvoker {
 public:
  Passes(std::string exercise, std::string folder)
      : exercise_(std::move(exercise)), folder_(std::move(folder)) {}

  void invoke() const override { corpus::Answer(exercise_, folder_).passes(); }

 private:
  std::string exercise_;
  std::string folder_;
};

void add_case(const tool::Exercise& exercise, const std::string& folder) {
  const std::string name = exercise.name + ": passes from " + folder;
  const Catch::AutoReg registration(Catch::Detail::make_unique<Passes>(exercise.name, folder),
                                    CATCH_INTERNAL_LINEINFO, "",
                                    {name, folder == "solutions" ? "" : "[other_answer]"});
}

// The exercises are known only when the program runs, so TEST_CASE cannot name them.
const bool registered = [] {
  for (const tool::Exercise& exercise : corpus::catalog().exercises) {
    // Every exercise needs a solution. Its other right answers are optional.
    add_case(exercise, "solutions");
    for (const char* folder :
         {"solutions/plain", "tests/corpus/right/first", "tests/corpus/right/second"}) {
      if (exists(corpus::catalog().root / folder / exercise.file())) add_case(exercise, folder);
    }
  }
  return true;
}();

}  // namespace
