#!/usr/bin/env bash
# benchmark.sh [OTHER]
#
# Measures the simulator's speed and memory, and the time from a saved file to its verdict. OTHER is
# benchmark.cpp as built against another version of the simulator, to be measured in turn with this one.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
cmake --build build --target simulator_benchmark grader ch02_tests >/dev/null
ours=build/tests/simulator/simulator_benchmark
other=${1:-$ours}

quickest() { for _ in 1 2 3; do "$@"; done | sort -n | sed -n 1p; }
seconds() {
  local TIMEFORMAT=%R
  { time "$@" >/dev/null; } 2>&1
}

for workload in vector_add tree_dot tiled_gram fast_gram philox_uniform fast_attention half_matvec int4_matvec; do
  echo "$workload $(quickest "$ours" $workload 1) $(quickest "$other" $workload 1) $("$ours" $workload 10)"
done | awk '
  BEGIN { print "workload        seconds   other  speed-up   data MB   peak MB   other   at ten times the size" }
  $5 != $9 { print $1 ": the answers differ"; exit 1 }
  { printf "%-15s %7.3f %7.3f %9.1f %9.1f %9.1f %7.1f   %.2f s, %.1f MB\n", $1, $2, $6, $6 / $2, $3, $4, $8, $10, $12
    kind = $1 ~ /attention|matvec/ ? "halves" : "floats"
    logarithms[kind] += log($6 / $2)
    ++count[kind] }
  END { for (kind in count) printf "geometric mean of the speed-ups on %s: %.1f\n", kind, exp(logarithms[kind] / count[kind]) }'

nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:.*=//p' build/CMakeCache.txt)
echo "nvcc alone: $(quickest seconds "$nvcc" -std=c++20 -I. -c solutions/ch02/vector_add.cu -o build/benchmark.o) s"
echo "a verdict:  $(quickest seconds ./workbook grade vector_add --from solutions) s"
