// What `workbook run FILE.cu` does on ordinary machines, and what it leaves on them.
#include <catch2/generators/catch_generators.hpp>

#include "tests/programs/learner.hpp"

namespace {

// Prints what is still there, once the processes that work in this scratch folder have had time to
// end.
const std::string leftovers = R"(
    ours() { find /proc/[0-9]*/{cwd,exe} -maxdepth 0 -lname "${workbook%/*}/programs/*" 2>/dev/null; ls "$TMPDIR"; }
    for _ in {1..50}; do [[ -z $(ours) ]] && break; sleep 0.1; done; ours)";

}  // namespace

TEST_CASE_METHOD(Learner, "a run that is stopped or killed leaves no compiler and no file") {
  const std::string signal = GENERATE("INT", "KILL");
  // The compiler waits for ever to read this header.
  write("main.cu", "#include \"pipe.h\"\n");
  const sys::Outcome outcome = script(R"(mkfifo pipe.h; mkdir ../tmp; export TMPDIR=${PWD%/*}/tmp
      "$workbook" run main.cu >/dev/null 2>&1 & disown
      until [[ $(find "$TMPDIR" -name 'tmpxft*') ]]; do sleep 0.1; done
      kill -)" + signal + " $!" + leftovers);
  CHECK(outcome.output.empty());
}

TEST_CASE_METHOD(Learner,
                 "a run that is killed takes its program and that one's children with it") {
  write("main.cu", R"(#include <unistd.h>
      #include <cstdio>
      int main() { if (fork() == 0) std::fclose(std::fopen("started", "w")); for (;;) pause(); })");
  const sys::Outcome outcome = script(R"(mkdir ../tmp; export TMPDIR=${PWD%/*}/tmp
      "$workbook" run main.cu & disown
      until [[ -e started ]]; do sleep 0.1; done
      kill -KILL $!)" + leftovers);
  CHECK(outcome.output.empty());
}

TEST_CASE_METHOD(Learner, "Ctrl-C stops a profile that is writing its report") {
  write("main.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }");
  // It waits to write the JSON until that is read, which is after the signal.
  const sys::Outcome outcome = script(R"(mkfifo out.json
      stdbuf -o0 "$workbook" profile main.cu --json out.json --html out.html >log 2>&1 &
      until grep -qs H100 log; do sleep 0.1; done
      kill -INT $!; timeout 2 cat out.json >/dev/null; wait $!; echo $?; ls)");
  CHECK(outcome.output == "130\nlog\nmain.cu\nout.json\n");
}

TEST_CASE_METHOD(Learner, "the tools speak English, and the program keeps the user's language") {
  write("main.cu", R"(#include <cstdio>
      #include <cstdlib>
      int main() { std::puts(std::getenv("LANGUAGE")); })");
  write("lacking.cu", "int missing();\nint main() { return missing(); }");
  // The linker's translations may not be installed, so the compiler also looks at the variables.
  write("spy", "#!/bin/sh\n[ \"$LC_ALL$LANGUAGE\" = C ] && exec \"$@\"\n");
  const sys::Outcome outcome = script(R"(export LC_ALL=C.UTF-8 LANGUAGE=es
      cp spy ../spy; chmod +x ../spy
      NVCC_APPEND_FLAGS="-Xcompiler=-wrapper,${PWD%/*}/spy" run main.cu; run lacking.cu)");
  CHECK(outcome.output ==
        "es\nFAILED (build)\nmissing() is used, but none of the files defines it.\n");
}

TEST_CASE_METHOD(Learner, "the oldest programs are removed once they fill 200 MB") {
  write("main.cu", "int main() {}");
  const sys::Outcome outcome = script(R"(cache=${workbook%/*}/programs
      for age in 1 2 3 4; do
        mkdir -p "$cache/old$age"; truncate -s 80M "$cache/old$age/program"; touch "$cache/old$age/in-use"
        touch -d "$age minutes ago" "$cache/old$age"
      done
      flock --shared "$cache/old4/in-use" "$workbook" run main.cu; ls "$cache" | grep old)");
  CHECK(outcome.output == "old1\nold2\nold4\n");
}

TEST_CASE_METHOD(Learner, "a file that is missing or badly saved is named") {
  write("plain.cu", "int main() {}\n");
  CHECK(script("run nothing.cu").output == "workbook: nothing.cu does not exist\n");
  write("main.cu", "#include \"wide.h\"\n");
  write("pasted.cu", "int main() { return \u22121; }\n");
  script("iconv -t UTF-16 plain.cu | tee wide.h >wide.cu");
  CHECK_THAT(script("run wide.cu").output, ContainsSubstring("\nwide.cu is saved as UTF-16"));
  CHECK_THAT(script("run main.cu").output, ContainsSubstring("\nwide.h is saved as UTF-16"));
  CHECK_THAT(script("run pasted.cu").output, ContainsSubstring("a minus sign (U+2212)"));
}
