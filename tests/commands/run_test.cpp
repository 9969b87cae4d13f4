// One case of the student's choosing: on the simulator, on a GPU, and under their debuggers.
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "common/course/judge/machine.hpp"
#include "tests/commands/student.hpp"

namespace {

// A student whose vector_add is right, and prints each element that it adds.
class Debugging : public Student {
 public:
  Debugging() {
    const tool::Exercise exercise = catalog.select_one("vector_add");
    std::string text = sys::read_file(solution(exercise));
    text.insert(text.find("out[i] ="), R"(printf("<%d of %d>", int(i), int(blockDim.x));)");
    sys::write_file(file(exercise), text);
  }

  void need_gpu() const {
    if (!tool::examine_machine(catalog.tools).gpu_works) SKIP("this needs a GPU");
  }

  // Stops in thread 2 of block 1, and prints `i` and `n`.
  sys::Outcome debug(const std::string& flags) const {
    return shell(R"script(
        line=$(grep -n 'out.i. =' exercises/*/vector_add.cu | cut -d: -f1)
        printf '%s\n' "break vector_add.cu:$line if threadIdx.x == 2 && blockIdx.x == 1" continue \
          'print i' 'print n' | build/workbook run vector_add --size 40 --debug )script" +
                 flags);
  }

  // From now on, this is what the workbook learns of the machine's card.
  void pretend_probe_prints(const std::string& facts) const {
    sys::write_file(root / "facts", facts);
    sys::write_file(root / "probe", "#!/bin/sh\ncat \"${0%/*}/facts\"\n");
    permissions(root / "probe", std::filesystem::perms::owner_all);
    auto copy = nlohmann::json::parse(sys::read_file(root / "build/catalog.json"));
    copy["gpu_probe"] = root / "probe";
    sys::write_file(root / "build/catalog.json", copy.dump());
  }
};

}  // namespace

TEST_CASE_METHOD(Debugging, "run shows what one chosen case prints") {
  const sys::Outcome outcome = workbook({"run", "vector_add", "--size", "2", "block_size=5"});
  CHECK(outcome.succeeded());
  CHECK_THAT(outcome.output, ContainsSubstring("<0 of 5><1 of 5>") && !ContainsSubstring("<2"));

  CHECK_THAT(workbook({"run", "vector_add", "n=2", "block_size=5"}).output,
             ContainsSubstring("<1 of 5>") && !ContainsSubstring("<2"));

  const sys::Outcome unknown = workbook({"run", "vector_add", "colour=1"});
  CHECK(unknown.code == 2);
  CHECK_THAT(unknown.output, ContainsSubstring("block_size=32"));
}

TEST_CASE_METHOD(Debugging, "gdb stops in a chosen thread and sees its variables") {
  if (sys::find_program("gdb").empty()) SKIP("gdb is not installed");
  CHECK_THAT(debug("").output, ContainsSubstring("$1 = 34") && ContainsSubstring("$2 = 40"));
}

TEST_CASE_METHOD(Debugging, "run --gpu shows what a kernel prints on the card") {
  need_gpu();
  const sys::Outcome outcome =
      workbook({"run", "vector_add", "--size", "2", "block_size=5", "--gpu"});
  CHECK(outcome.succeeded());
  CHECK_THAT(outcome.output, ContainsSubstring("<0 of 5>") && ContainsSubstring("<1 of 5>") &&
                                 !ContainsSubstring("<2"));
}

TEST_CASE_METHOD(Debugging, "run --gpu --debug stops in a chosen thread under cuda-gdb") {
  need_gpu();
  const std::string output = debug("--gpu").output;
  if (output.find("cuda-gdb is not installed") != std::string::npos) SKIP(output);
  CHECK_THAT(output, ContainsSubstring("$1 = 34") && ContainsSubstring("$2 = 40"));
}

TEST_CASE_METHOD(Debugging, "run --gpu with no GPU says so and runs nothing") {
  pretend_probe_prints("driver 0\nruntime 13000\n");
  const sys::Outcome outcome = workbook({"run", "vector_add", "--gpu"});
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.output,
             ContainsSubstring("--gpu needs a GPU, but") && !ContainsSubstring("Running"));
}

TEST_CASE_METHOD(Debugging, "run --gpu waits while another grader is timing") {
  tool::Machine card;
  card.gpu_id = "run-test-" + std::to_string(getpid());
  pretend_probe_prints("id " + card.gpu_id + "\nlaunched yes\n");
  const tool::GpuLock timing(card, tool::GpuLock::Use::exclusive);
  const sys::Outcome outcome = shell(R"(
      build/workbook run vector_add --gpu >log 2>&1 &
      until grep -qs Running log || ! kill -0 $!; do sleep 0.1; done
      sleep 1; kill -INT $! && echo "still waiting"; wait; cat log)");
  std::filesystem::remove(tool::GpuLock::file_for(card));
  CHECK_THAT(outcome.output, ContainsSubstring("still waiting") && ContainsSubstring("Running") &&
                                 !ContainsSubstring("vector_add:"));
}

TEST_CASE_METHOD(Debugging, "run does not blame an answer for a case that is too large") {
  solution(catalog.select_one("philox_uniform"));
  const sys::Outcome outcome = workbook({"run", "philox_uniform", "--size", "1073741824"});
  CHECK_THAT(outcome.output, ContainsSubstring("do not fit") && !ContainsSubstring("FAILED"));
}

TEST_CASE_METHOD(Debugging, "run --large-card simulates many multiprocessors") {
  const sys::Path answer = file(catalog.select_one("vector_add"));
  std::string text = sys::read_file(answer);
  text.insert(text.find("if (n == 0)"), R"(printf("[%d]", multiprocessor_count());)");
  sys::write_file(answer, text);
  CHECK_THAT(workbook({"run", "vector_add"}).output, ContainsSubstring("[4]"));
  CHECK_THAT(workbook({"run", "vector_add", "--large-card"}).output, ContainsSubstring("[132]"));
}

TEST_CASE_METHOD(Debugging, "run counts both kinds of shared memory, as grade does") {
  const tool::Exercise exercise = catalog.select_one("tiled_gram");
  std::string text = sys::read_file(solution(exercise));
  text.insert(text.find("0, stream>>>"), "48 * 1024 + ");
  sys::write_file(file(exercise), text);
  CHECK_THAT(workbook({"run", "tiled_gram"}).output, ContainsSubstring("of its arrays"));
}
