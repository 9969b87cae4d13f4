#!/usr/bin/env bash
# Prints "NVCC;CXX" if this machine can build the workbook's wheel. Otherwise it installs nothing, but
# names what is missing, with the commands that install it.
set -euo pipefail
# shellcheck source=common/setup/install.sh
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"

conda="micromamba create --yes --channel conda-forge --prefix"
if ! find_compilers; then
  say "The build needs nvcc 12.4 or newer, with cuRAND and cuBLAS, and g++ 12 or newer, in a version that nvcc supports."
  die "to install them all, run:  $conda $prefix/cuda cuda-version=13.0 cuda-nvcc cuda-cudart-dev libcurand-dev libcublas-dev"
fi

missing=$(unmet "$toolchain_needs"$'\n'"$book_needs")
[[ -z $missing ]] && printf '%s;%s' "$nvcc" "$cxx" && exit
say "The build needs more packages. Install them with: sudo apt-get install $(awk '{ printf "%s ", $2 }' <<<"$missing")"
say "Where that is not possible, or its packages are too old:"
for environment in tools libraries; do
  wanted=$(awk -v here=$environment '$3 == here { for (i = 4; i <= NF; ++i) printf " %s", $i }' <<<"$missing")
  if [[ -d $prefix/$environment/conda-meta ]]; then verb=install; else verb=create; fi
  if [[ -n $wanted ]]; then say "  ${conda/create/$verb} $prefix/$environment$wanted"; fi
done
exit 2
