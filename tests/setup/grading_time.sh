#!/usr/bin/env bash
# Times ./workbook grade on each solution with no GPU, in units of nvcc compiling vector_add alone.
# Each time is the best of three. The workbook must be built already, and the machine idle.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
export CUDA_VISIBLE_DEVICES=
nvcc=$(sed -n 's/^ *"nvcc": "\(.*\)",$/\1/p' build/catalog.json)

milliseconds() {
  local start
  for _ in 1 2 3; do
    start=$(date +%s%N)
    "$@" >/dev/null
    echo $((($(date +%s%N) - start) / 1000000))
  done | sort -n | head -1
}

bare=$(milliseconds "$nvcc" -std=c++20 -I. -c solutions/ch02/vector_add.cu -o /dev/null)
for file in exercises/ch*/*.cu; do
  name=$(basename "$file" .cu)
  echo "$(milliseconds build/workbook grade "$name" --from solutions --seed 1) $name"
done | sort -n | awk -v bare="$bare" '
  { ratio[NR] = $1 / bare; printf "%-18s %6.2f s %5.1f compiles\n", $2, $1 / 1000, ratio[NR] }
  END { printf "nvcc alone %.2f s; median %.1f; worst %.1f\n", bare / 1000, ratio[int((NR + 1) / 2)], ratio[NR] }'
