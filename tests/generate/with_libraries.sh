#!/usr/bin/env bash
# with_libraries.sh BUILD ARGUMENT...: runs the Python that ./workbook generate uses.
set -euo pipefail
build=$1
# shellcheck source=common/setup/install.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../common/setup/install.sh"
set_up_generate
WORKBOOK_BUILD=$build exec "$WORKBOOK_PYTHON" -B "${@:2}"
