// The programs in right/, on the simulator and on a GPU.
#include <catch2/internal/catch_test_registry.hpp>

#include "common/course/judge/machine.hpp"
#include "tests/commands/student.hpp"

namespace {

class IsRight : public Catch::ITestInvoker {
 public:
  IsRight(sys::Path file, bool on_gpu) : file_(std::move(file)), on_gpu_(on_gpu) {}

  void invoke() const override {
    const Student student;
    sys::Command command{"run", file_};
    if (on_gpu_) {
      if (!tool::examine_machine(student.catalog.tools).gpu_works) SKIP("this needs a GPU");
      command.emplace_back("--gpu");
    }
    const sys::Outcome outcome = student.workbook(command);
    INFO(outcome.output);
    CHECK(outcome.succeeded());
  }

 private:
  sys::Path file_;
  bool on_gpu_;
};

const bool registered = [] {
  const sys::Path folder = tool::Catalog::load(BUILD_FOLDER).root / "tests/programs/right";
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const sys::Path& file = entry.path();
    if (file.extension() != ".cu") continue;
    for (const bool on_gpu : {false, true}) {
      const std::string name = file.stem().string() + (on_gpu ? " on a GPU" : " on the simulator");
      const Catch::AutoReg registration(Catch::Detail::make_unique<IsRight>(file, on_gpu),
                                        CATCH_INTERNAL_LINEINFO, "", {name});
    }
  }
  return true;
}();

}  // namespace
