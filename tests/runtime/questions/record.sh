#!/usr/bin/env bash
# record.sh [--hopper] [FOLDER]: asks this machine's card every question twice, and rewrites answers.txt.
# It needs only nvcc, of CUDA 13. The program and both sets of answers are left in FOLDER.
# With --hopper it asks the questions in hopper/ instead, which need an H100 or an H200.
set -euo pipefail
export LC_ALL=C
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
topics=$here
target=-arch=native
if [[ ${1:-} == --hopper ]]; then
  topics=$here/hopper
  target=-gencode=arch=compute_90a,code=sm_90a
  shift
fi
folder=${1:-$(mktemp -d)}
mkdir -p "$folder"
cd "$folder"

printf '%s\0' "$here/main.cpp" "$topics"/*.cpp "$topics"/*.cu | sort -zu |
  xargs -0 -n 1 -P "$(nproc)" nvcc -std=c++20 "$target" "-I$here/../../.." -c
nvcc "$target" ./*.o -o questions -lcublas -lcublasLt -lcurand

for round in first second; do
  ./questions "$(nproc)" >$round.txt 2>$round.log
  sort -o $round.txt $round.txt
  echo "The $round round ended after $SECONDS s."
done

IFS=, read -r card driver < <(nvidia-smi --id=0 --query-gpu=name,driver_version --format=csv,noheader)
toolkit=$(nvcc --version | sed -n 's/.*, V//p')
{
  echo "# Made by record.sh on an $card, with driver$driver and CUDA $toolkit."
  comm -12 first.txt second.txt
} >"$topics/answers.txt"

if ! diff first.txt second.txt; then
  echo "These answers are not stable, and are left out. Change or remove their questions."
  exit 1
fi
