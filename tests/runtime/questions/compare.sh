#!/usr/bin/env bash
# compare.sh PROGRAM [--update]: asks the simulator every question. Fails unless its answers that
# differ from the card's are exactly those in differences.txt. With --update, rewrites that file.
# To see what the simulator reports on one question: PROGRAM 1 NAME
set -euo pipefail
export LC_ALL=C OPENBLAS_NUM_THREADS=1
here=$(dirname "${BASH_SOURCE[0]}")

card=$(grep -v '^#' "$here/answers.txt")
simulator=$("$1" "$(nproc)" 2>/dev/null | sort)

if ! diff <(cut -f 1 <<<"$card") <(cut -f 1 <<<"$simulator"); then
  echo "The recorded questions (<) are not the program's (>). Run record.sh on a card."
  exit 1
fi

differences=$(
  echo "# The simulator's answers that are not those in answers.txt. Made by compare.sh --update."
  comm -13 <(echo "$card") <(echo "$simulator")
)
if [[ ${2:-} == --update ]]; then echo "$differences" >"$here/differences.txt"; fi
if ! diff "$here/differences.txt" - <<<"$differences"; then
  echo "The listed differences from the card (<) are not the simulator's (>)."
  echo "If the simulator has come closer to answers.txt, run: $0 $1 --update"
  exit 1
fi
