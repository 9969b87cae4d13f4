#include "common/course/classroom/sandbox/sandbox.hpp"

#include <cstdlib>

#include "tests/class/fixtures.hpp"

namespace classes {
namespace {

struct Sandboxed {
  // For the rest of this test.
  void set_variable(const std::string& name, const std::string& value) {
    const char* before = std::getenv(name.c_str());
    restore.emplace_back(nullptr, [name, was = std::string(before != nullptr ? before : "")](
                                      void*) { setenv(name.c_str(), was.c_str(), 1); });
    setenv(name.c_str(), value.c_str(), 1);
  }

  // The script's $0 is the file for its result.
  SandboxRun run(const std::string& script, int seconds = 60) const {
    if (!sys::run({"sh", "-c",
                   "bwrap --unshare-pid --unshare-net --ro-bind / / --proc /proc --size 4096 "
                   "--tmpfs /tmp true"})
             .succeeded()) {
      SKIP("bubblewrap is not installed, is too old, or may not be used here");
    }
    sys::write_file(answers / "mine.cu", "my answer");
    return Sandbox(catalog, settings, gpu)
        .run({"bash", "-c", script, result_file}, answers, std::chrono::seconds(seconds));
  }

  bool sees(const Path& path) const { return run("test -e '" + path.string() + "'").status == 0; }

  sys::ScratchFolder scratch;
  Path answers = scratch / "grades/jo/exercises";
  tool::Catalog catalog = real_catalog();
  SandboxSettings settings;
  Gpu gpu;
  std::vector<std::shared_ptr<void>> restore;
};

TEST_CASE_METHOD(Sandboxed, "It reads its answers, and hands back one file", "[sandbox]") {
  const SandboxRun outcome = run("cat exercises/mine.cu >$0; echo said; exit 3");
  CHECK(outcome.result == "my answer");
  CHECK(outcome.output == "said");
  CHECK(outcome.status == 3);
}

TEST_CASE_METHOD(Sandboxed, "It sees the grader, and nothing of the instructor's", "[sandbox]") {
  const tool::Exercise& exercise = catalog.exercises.front();
  sys::write_file(scratch / "grades/class.json", "");
  sys::write_file(scratch / "compiler", "");
  settings.shown = {scratch / "compiler"};
  settings.hidden = {scratch / "grades"};
  const std::string folders = scratch.path().string() + ":" + catalog.root.parent_path().string() +
                              ":" + (catalog.root / "solutions").string();
  for (const char* variable : {"LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH"})
    set_variable(variable, folders);
  CHECK(sees(catalog.skeleton(exercise)));
  CHECK(sees(scratch / "compiler"));
  for (const Path& secret :
       {catalog.root / "solutions", catalog.root / ".git", catalog.root / "common/templates",
        Path("/opt"), catalog.root / "tests", catalog.chapter_folder(exercise) / "instructor.md",
        catalog.chapter_folder(exercise) / "solution", catalog.student_folder() / exercise.file(),
        catalog.build / "tests", catalog.build / "book",
        catalog.build / "CMakeFiles" / (exercise.chapter + "_sources.dir"),
        scratch / "grades/class.json", Path("/etc/passwd")}) {
    CAPTURE(secret);
    CHECK_FALSE(sees(secret));
  }
}

TEST_CASE_METHOD(Sandboxed, "A compiler in the home folder shows nothing else of it", "[sandbox]") {
  const Path home = scratch / "home";
  set_variable("HOME", home);
  write_all(home, {{".ssh/key", ""},
                   {"bin/backup", ""},
                   {"lib/notes", ""},
                   {"bin/nvcc", "#!/bin/sh\nexec '" + catalog.tools.nvcc.string() + "' \"$@\"\n"}});
  permissions(home / "bin/nvcc", std::filesystem::perms::owner_all);
  create_symlink(catalog.tools.cxx, home / "bin/g++");
  catalog.tools.cxx = home / "bin/g++";
  catalog.tools.nvcc = home / "bin/nvcc";
  const SandboxRun compiled =
      run("cd /tmp; echo '__global__ void k() {}' >k.cu; " + catalog.tools.nvcc.string() +
          " -ccbin " + catalog.tools.cxx.string() + " -c k.cu");
  INFO(compiled.output);
  CHECK(compiled.status == 0);
  CHECK(run("cd " + home.string() + "; find . ! -type d | sort").output == "./bin/g++\n./bin/nvcc");

  for (const Path& folder : {home, scratch.path(), catalog.root, catalog.root / "solutions"}) {
    settings.shown = {folder};
    CHECK_THROWS_WITH(run("true"), ContainsSubstring("cannot show"));
  }
}

TEST_CASE_METHOD(Sandboxed, "It has no network, no privileges and no secrets", "[sandbox]") {
  setenv("A_SECRET", "x", 1);
  CHECK(run("sed -n 's/:.*//p' /proc/net/dev | grep -cvE ' (lo|tunl0|sit0|gre.*|erspan0|ip.*0)$'")
            .output == "0");
  CHECK(run("grep CapEff /proc/self/status").output == "CapEff:\t0000000000000000");
  CHECK(run("echo \"[$A_SECRET]\"").output == "[]");
  CHECK(run("ls /proc/1/fd/1 -l | grep pipe").status != 0);
  for (const char* place : {"exercises/new", "/new", "/usr/new", "/dev/new"}) {
    CHECK(run(std::string("touch ") + place).status == 1);
  }
}

TEST_CASE_METHOD(Sandboxed, "Limits hold for all that it starts, however detached", "[sandbox]") {
  settings.processes = 20;
  settings.megabytes = 60;
  CHECK(run("for i in {1..30}; do setsid sleep 50 & done; sleep 50").limit ==
        "starts more than 20 processes and threads");
  CHECK(run("setsid sh -c 'head -c 100M /dev/zero | tail -c 100M | sleep 50' & sleep 50").limit ==
        "uses more than 60 MB of memory");
  CHECK(run("yes").status == -1);
  CHECK_THAT(run("sleep 50", 1).fault, ContainsSubstring("not done after 1 s"));
}

TEST_CASE_METHOD(Sandboxed, "The GPU's lock is the same one inside", "[sandbox]") {
  gpu.machine.gpu_works = true;
  gpu.machine.gpu_id = "pretend-" + scratch.path().filename().string();
  const std::string take_lock = "flock --nonblock --conflict-exit-code 9 /tmp/*pretend* true";
  const Sandbox sandbox = [&] {
    CHECK(run(take_lock).status == 0);
    return Sandbox(real_catalog(), settings, gpu);
  }();
  const tool::GpuLock lock(gpu.machine, tool::GpuLock::Use::exclusive);
  CHECK(sandbox.run({"sh", "-c", take_lock}, answers, std::chrono::seconds(60)).status == 9);
  std::filesystem::remove(tool::GpuLock::file_for(gpu.machine));
}

}  // namespace
}  // namespace classes
