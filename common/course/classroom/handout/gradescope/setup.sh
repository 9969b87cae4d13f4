#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the image that each submission is graded in.
set -euo pipefail
umask 022

source=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
root=/opt/cuda-workbook
build=$root/build
# Not in root's home, since students' code is compiled by another user.
export WORKBOOK_PREFIX=/opt/cuda-workbook-tools CUDA_VISIBLE_DEVICES=

mkdir -p "$root"
cp -r "$source/cuda-workbook/." "$root"
chmod -R a+rX "$root"
# /autograder has the archive, the results, and those of earlier submissions.
chmod go= /autograder "$root/solutions"
find "$root/tests" -type d -name hidden -exec chmod go= {} +

# shellcheck source=common/setup/install.sh
source "$root/common/setup/install.sh"
set_up_toolchain ""
set_up_class_libraries
generator=()
if have ninja; then generator=(-G Ninja); fi
cmake -S "$root" -B "$build" "${generator[@]}" "-DCMAKE_CXX_COMPILER=$cxx" "-DCMAKE_CUDA_COMPILER=$nvcc"
cmake --build "$build" --target ready classes --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
find "$build" -type d -name hidden -exec chmod go= {} +
chmod -R a+rX "$WORKBOOK_PREFIX"

# An image that cannot pass the solutions must fail here, where the instructor sees it.
"$build/workbook-class" autograde "$source/autograder.json" "$root/solutions" /autograder/trial.json ||
  die "the reference solutions do not pass in this image"
