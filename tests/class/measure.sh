#!/usr/bin/env bash
# What `class` costs for 20 and for 200 students, beside `grade` alone. A benchmark and not a test.
# Everyone has answered first_launch: one in 20 wrongly, and no two alike.
set -euo pipefail
# shellcheck source=tests/class/answers.sh
source "$(dirname "${BASH_SOURCE[0]}")/answers.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
TIMEFORMAT='  Seconds: %R elapsed, %U user, %S system'

signed() { "$1" first_launch && echo "// Student $2"; }

# in_turn PROGRAM: grades 20 students one by one.
in_turn() {
  for student in 20/*; do
    "$root/$1" grade first_launch --from "$student" --seed 7 >/dev/null || (($? == 1))
  done
}

# class STUDENTS OPTION...: prints the program's own peak memory, without the compilers' and tests'.
class() {
  local peak now
  "$root/workbook" class "$1" first_launch --out "$(mktemp -d -p .)" --seed 7 "${@:2}" >/dev/null &
  while now=$(grep -s VmHWM /proc/$!/status); do
    peak=${now//[^0-9]/}
    sleep 0.25
  done
  wait $!
  echo "  Peak memory: $peak kB"
}

measure() { echo "$*" && time "$@"; }

for count in 20 200; do
  for ((i = 0; i < count; ++i)); do
    if ((i % 20 == 0)); then answer=wrong; else answer=right; fi
    put "$count/$i/ch01/first_launch.cu" signed $answer $i
  done
done
"$root/workbook" class --help >/dev/null # builds the programs before any clock starts

measure in_turn workbook
measure in_turn build/workbook # without the launcher's check that the build is up to date
measure class 20 --jobs 1
measure class 200 --jobs 1
measure class 20
measure class 200
measure in_turn workbook # again, to show how far the machine drifts
