#!/usr/bin/env bash
# compare.sh PROGRAM [ANSWERS]: asks the simulator every question, and fails unless it answers as the card did.
# To see what the simulator reports on one question: PROGRAM 1 NAME
set -euo pipefail
export LC_ALL=C OPENBLAS_NUM_THREADS=1

# The simulator must say that it does not have what these ask about.
not_simulated='memory.handle_for_other_process|bulk_copies.into_shared|tensor_maps.interleaved'
answers=${2:-$(dirname "${BASH_SOURCE[0]}")/answers.txt}

sed -E "/^#/d; /^($not_simulated)\./d; s/^($not_simulated)\t.*/\1\tnot simulated/" "$answers" |
  diff - <("$1" "$(nproc)" 2>/dev/null | sort) ||
  { echo "The card's answers (<) are not the simulator's (>). After adding a question, run record.sh."; exit 1; }
