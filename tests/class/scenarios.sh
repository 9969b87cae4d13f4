#!/usr/bin/env bash
# scenarios.sh BUILD_FOLDER SCENARIO [OPTION...]: grades a class from end to end, and checks what
# comes out. The options go to `class`.
set -euo pipefail
# shellcheck source=tests/class/answers.sh
source "$(dirname "${BASH_SOURCE[0]}")/answers.sh"

program=$(realpath "$1")/workbook-class
scenario=$2
options=("${@:3}")
if [[ ! -d $root/solutions ]] || ! command -v bwrap >/dev/null; then
  echo "Skipped: this needs the solutions, and bubblewrap." && exit 77
fi
export CUDA_VISIBLE_DEVICES= # the expected grades are the simulator's
scratch=$(mktemp -d -t "a class.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() { echo "FAILED: $*" >&2 && exit 1; }
holds() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"$'\n'"$(cat "$1")"; }

# grade EXIT_STATUS ARGUMENT...
grade() {
  local status=0
  "$program" class --out grades --jobs 2 "${options[@]}" "${@:2}" >log 2>&1 || status=$?
  ((status == $1)) || fail "exit status $status, not $1"$'\n'"$(cat log)"
}

whole_class() {
  "$root/tests/class/make_class.sh" "$1" .
  grade 1 download* first_launch vector_add --seed 7
  diff <(sort expected.csv) <(sed -E '1d; s/(,[0-9]+,20),.*/\1/' grades/grades.csv | sort)
  local cause
  for cause in "there are no files" "no file has an exercise's name" "not an archive that can be read" \
    "is a link" "unpacks to more than 1 GB" "Vector Add final.cu" ".cu differ"; do
    holds grades/grades.csv "$cause"
  done
  holds grades/feedback/李雷*.txt "first_launch: FAILED (hazards, on the simulator; 8 of 10 points)"
  holds grades/feedback/李雷*.txt "Again: ./workbook grade first_launch --seed 7"
  holds grades/feedback/Pia*.txt "No such file or directory"
  holds grades/summary.txt "2  first_launch: build (compile)"

  cp grades/grades.csv first.csv
  grade 1 download* first_launch vector_add
  holds log "Students: 20, of whom 0 need grading."
  cmp first.csv grades/grades.csv
}

canvas() { whole_class canvas; }
moodle() { whole_class moodle; }
by_hand() { whole_class by_hand; }

resume() {
  local name run
  for name in a b c; do put class/$name/first_launch.cu right first_launch; done
  "$program" class class first_launch --out grades --jobs 1 "${options[@]}" >first.log 2>&1 &
  run=$!
  until [[ -e grades/results/a.json ]]; do
    kill -0 $run || fail "$(cat first.log)"
    sleep 0.1
  done
  grade 2 class first_launch
  holds log "another ./workbook class is using"
  kill -KILL $run
  wait $run || true
  local first_result
  first_result=$(stat --format=%y grades/results/a.json)

  grade 0 class first_launch
  holds log "of whom 2 need grading"
  put class/b/first_launch.cu leaky first_launch
  grade 0 class first_launch
  holds log "of whom 1 need grading"
  diff <(printf '"%s",,,graded,%s\n' a 10 b 8 c 10) <(sed 1d grades/grades.csv | cut -d, -f1-5)
  holds grades/grades.previous.csv '"b",,,graded,10'
  [[ $(stat --format=%y grades/results/a.json) == "$first_result" ]] || fail "a was graded again"

  grade 2 class first_launch --seed 1000000
  holds log "add --regrade"
}

faulty_machine() {
  put class/a/first_launch.cu right first_launch
  # To the grader this looks like an error in the student's code.
  NVCC_APPEND_FLAGS="-include lost_header.h" grade 2 class first_launch
  holds grades/grades.csv '"a",,,not graded,,,10,10,"the reference solution does not pass here either'
  grade 0 class first_launch
  holds grades/grades.csv '"a",,,graded,10,10,0,10,'
}

untrusted() {
  put class/a/first_launch.cu right first_launch
  put class/a/vector_add.cu right vector_add
  # One file stops the grader, in the linker, and the other exercise must still get its grade.
  echo 'asm(".long stdout");' >>class/a/vector_add.cu
  put class/b/first_launch.cu right first_launch
  cat >>class/b/first_launch.cu <<END
#include <cstdio>
static auto* const file = std::fopen("$scratch/grades/touched", "w");
END
  grade 0 class first_launch vector_add
  holds grades/grades.csv '"a",,,graded,10,0,10,0,20,'
  holds grades/feedback/a.txt "The grader stops when it is given this answer"
  holds grades/grades.csv '"b",,,graded,10,0,10,'
  [[ ! -e grades/touched ]] || fail "a submission wrote among the grades"

  # Without bubblewrap it refuses; and with the flag, the runner is still confined.
  rm -r class/a
  PATH=/nowhere "$program" class class first_launch --out grades 2>log && fail "it did not refuse"
  holds log "bubblewrap (bwrap) is not installed"
  put class/c/first_launch.cu echo '#include "chapters/ch01/solution/first_launch.cu"'
  grade 0 class first_launch --no-sandbox --regrade
  holds grades/grades.csv '"c",,,graded,0,'
  [[ ! -e grades/touched ]] || fail "a submission wrote among the grades, without bubblewrap"
}

# Each of these answers acts as if the machine had failed.
false_alarms() {
  local name body
  while read -r name body; do
    put "class/$name/first_launch.cu" right first_launch
    printf '#include <%s>\n' csignal cstdio cstdlib stdexcept >>"class/$name/first_launch.cu"
    printf '%b\n' "$body" >>"class/$name/first_launch.cu"
  done <<'END'
prints   int x = (puts("out of memory"), fflush(stdout), _Exit(1), 0);
throws   int x = (throw std::runtime_error("Cannot allocate memory"), 0);
killed   int x = raise(SIGABRT);
unloaded int x = (_Exit(127), 0);
full     #line 1 "nvcc fatal   : x"\n#error No space left on device
END
  grade 0 class first_launch
  diff <(printf '"%s",,,graded,0\n' full killed prints throws unloaded) <(sed 1d grades/grades.csv | cut -d, -f1-5)
}

# A group that was late, in a gradebook that is out of 100, and a grades.csv that is edited by hand.
moodle_group() {
  put "class/Team A_7_assignsubmission_file/hw2.cu" right vector_add
  cat >sheet.csv <<'END'
Identifier,Full name,Status,Group,Grade,Maximum grade
Participant 5,A,Submitted for grading - 2 hours late,Team A,,100.00
Participant 6,B,Submitted for grading - 2 hours late,Team A,,100.00
Participant 7,C,No submission,Team B,,100.00
END
  grade 0 class vector_add --gradebook sheet.csv
  holds grades/grades.csv '"Team A","7",yes,graded,8,8,2,10'
  diff <(printf '%s\n' Grade 100.00 100.00 '') <(cut -d, -f5 grades/gradebook.csv)
  echo "a bonus" >>grades/grades.csv
  grade 0 class vector_add
  holds log "grades.csv is now kept/grades.csv"
  holds grades/kept/grades.csv "a bonus"
}

# Only under Slurm: the tasks' PATH has no bubblewrap.
faulty_node() {
  put class/a/first_launch.cu right first_launch
  grade 2 class first_launch --sbatch=--export=PATH=/nowhere,SLURM_CONF
  holds grades/grades.csv '"a",,,not graded,,,10,10,"its Slurm task ended without a result'
  holds grades/work/task-0.log "bubblewrap (bwrap) is not installed"
  grade 2 class first_launch --sbatch=--partition=none
  holds log "Slurm did not take the job"
  grade 0 class first_launch --sbatch=--quiet
}

"$scenario"
echo "$scenario ${options[*]}: passed"
