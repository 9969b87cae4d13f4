#!/usr/bin/env bash
# python.sh PACKAGE ARGUMENT...: runs one of the Python packages in this folder, with the libraries
# that common/setup/class.sh has installed. Paths in the arguments must be absolute.
set -euo pipefail
# Python looks for modules in the current folder, which might otherwise hold students' files.
cd "$(dirname "${BASH_SOURCE[0]}")"
# shellcheck source=common/setup/install.sh
source ../../setup/install.sh

if ! has_class_python; then
  say "the Python libraries for course files and reports are not installed." \
    "./workbook class installs them, on a machine that can reach a package index"
  exit 2
fi
unset PYTHONPATH PYTHONHOME
# copydetect uses Python's hash(), so a fixed seed makes the reports repeatable.
export PYTHONUTF8=1 PYTHONHASHSEED=0 OPENBLAS_NUM_THREADS=1 MPLCONFIGDIR=$class_python/matplotlib
exec "$class_python/bin/python" -B -m "$@"
