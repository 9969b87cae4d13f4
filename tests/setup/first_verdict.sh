#!/usr/bin/env bash
# first_verdict.sh [COMMIT...]: times a fresh clone of each, up to its first verdict. By default HEAD.
# The packages must be installed already, and the machine idle.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for commit in "${@:-HEAD}"; do
  clone=$(mktemp -d -p "$scratch")
  git clone --quiet --no-checkout "$root" "$clone"
  git -C "$clone" checkout --quiet "$(git -C "$root" rev-parse "$commit")"
  cp "$clone/solutions/ch01/first_launch.cu" "$clone/exercises/ch01"
  SECONDS=0
  "$clone/workbook" grade first_launch </dev/null >/dev/null 2>&1
  echo "$commit: $SECONDS s on $(nproc) cores"
done
