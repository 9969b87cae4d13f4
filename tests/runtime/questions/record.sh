#!/usr/bin/env bash
# record.sh [FOLDER]: asks this machine's card every question twice, and rewrites answers.txt.
# It needs only nvcc, of CUDA 13. The program and both sets of answers are left in FOLDER.
set -euo pipefail
export LC_ALL=C
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
folder=${1:-$(mktemp -d)}
mkdir -p "$folder"
cd "$folder"

printf '%s\0' "$here"/*.cpp "$here"/*.cu |
  xargs -0 -n 1 -P "$(nproc)" nvcc -std=c++20 -arch=native "-I$here/../../.." -c
nvcc -arch=native ./*.o -o questions -lcublas -lcublasLt -lcurand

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
} >"$here/answers.txt"

if ! diff first.txt second.txt; then
  echo "These answers are not stable, and are left out. Change or remove their questions."
  exit 1
fi
