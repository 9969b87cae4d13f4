#!/usr/bin/env bash
# python_test.sh MODULE NEED...: runs a module of tests from the present folder, or skips if has_NEED fails.
set -euo pipefail
# shellcheck source=common/setup/install.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common/setup/install.sh"

has_clangd() { have clangd; }
has_git() { have git; }
has_poppler() { have pdftotext && have pdftohtml; }
has_root() { ((EUID == 0)); }
has_solutions() { [[ -d ../../solutions ]]; }

for need in "${@:2}"; do
  if ! "has_$need"; then
    echo "Skipped: this needs $need."
    exit 77
  fi
done
exec python3 -B -m unittest --verbose "$1"
