#!/usr/bin/env bash
# Installs what the book needs, and builds it. ./workbook book runs this; try --help.
set -euo pipefail

book=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
# shellcheck source=common/setup/install.sh
source "$book/../common/setup/install.sh"

set_up_book
python=$(book_python)
if [[ " $* " =~ \ --(pdf|slides|exam)\  ]]; then set_up_pdf; fi
if [[ " $* " == *" --exam "* && -d $book/builder/exam ]]; then
  set_up_exam
  python=$prefix/exam/bin/python
fi
exec "$python" -B "$book/builder" "$@"
