#!/usr/bin/env bash
# alone.sh CMAKE OPTION...: builds the simulator from a copy that has only common/support beside it.
set -euo pipefail
cmake=$1
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir "$copy/common"
cp -R "$(dirname "${BASH_SOURCE[0]}")"/../../common/{simulator,support} "$copy/common"
"$cmake" -S "$copy/common/simulator" -B "$copy/build" "${@:2}"
"$cmake" --build "$copy/build" --parallel "$(nproc)"
test -s "$copy/build/libsimulator.so"
