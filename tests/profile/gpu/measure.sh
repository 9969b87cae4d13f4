#!/usr/bin/env bash
# measure.sh FOLDER [ncu]: times the simple kernels on this machine's GPU, into FOLDER/SET.csv.
# With `ncu`, Nsight Compute's view of each launch goes to FOLDER/SET.ncu.csv.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
out=${1:?name a folder for the results}
programs=$(mktemp -d)
trap 'rm -r "$programs"' EXIT

metrics=sm__issue_active.avg.pct_of_peak_sustained_elapsed
for unit in gpu__dram_throughput lts__throughput l1tex__throughput sm__inst_executed_pipe_{alu,xu} \
  sm__pipe_{fma,fmaheavy,fp64,tensor}_cycles_active; do
  metrics+=,$unit.avg.pct_of_peak_sustained_elapsed
done
metrics+=,smsp__inst_executed.sum,dram__bytes.sum,lts__t_sectors.sum

sets=(judging_memory judging_arithmetic)
for set in "${sets[@]}"; do
  nvcc -std=c++20 -O2 -arch=native --extended-lambda -I"$here/../../.." "$here/$set.cu" -o "$programs/$set" &
done
wait
mkdir -p "$out"
for set in "${sets[@]}"; do
  "$programs/$set" time >"$out/$set.csv"
  [[ ${2:-} == ncu ]] || continue
  ncu --clock-control none --metrics "$metrics" --csv --page raw --print-units base "$programs/$set" |
    grep '^"' >"$out/$set.ncu.csv"
done
