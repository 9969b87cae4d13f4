#!/usr/bin/env bash
# wheel_verdict.sh WHEEL: times `init` and a first verdict, in units of nvcc compiling vector_add alone.
# The machine must be idle.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache CUDA_VISIBLE_DEVICES=
python3 -m venv "$scratch/venv"
"$scratch/venv/bin/pip" install --quiet "$1"

answer=$root/solutions/ch02/vector_add.cu
start=$(date +%s%N)
nvcc -std=c++20 -I"$root" -c "$answer" -o /dev/null
middle=$(date +%s%N)
"$scratch/venv/bin/cuda-workbook" init "$scratch/work" >/dev/null
cp "$answer" "$scratch/work/exercises/ch02"
"$scratch/work/workbook" grade vector_add >/dev/null
awk -v bare=$((middle - start)) -v ours=$(($(date +%s%N) - middle)) \
  'BEGIN { printf "%.1f s, or %.1f compiles\n", ours / 1e9, ours / bare }'
