#!/usr/bin/env bash
# alone.sh CMAKE OPTION...: builds the simulator from a copy that has only common/support beside it.
set -euo pipefail
cmake=$1
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir "$copy/common"
cp -R "$(dirname "${BASH_SOURCE[0]}")"/../../common/{simulator,support} "$copy/common"
# Optimising would take most of the time, and shows nothing about what it depends on.
printf '#!/bin/sh\nexec "$@" -O0\n' >"$copy/quickly"
chmod +x "$copy/quickly"
"$cmake" -S "$copy/common/simulator" -B "$copy/build" "-DCMAKE_CXX_COMPILER_LAUNCHER=$copy/quickly" "${@:2}"
"$cmake" --build "$copy/build" --parallel "$(nproc)"
test -s "$copy/build/libsimulator.so"
