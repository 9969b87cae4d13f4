# shellcheck shell=bash
# What only the book needs. Sourced by install.sh.

: "${prefix:?}"

has_doxygen() { have doxygen; }
has_python() { have python3 && python3 -c 'import json, sys; sys.exit(sys.version_info < (3, 9))'; }
has_markdown() { book_python >/dev/null; }
has_book_style() { [[ -d /usr/share/doxygen-awesome-css ]]; }
has_typst() { have typst && at_least "$(typst --version | grep -oE '[0-9]+\.[0-9]+' | head -n 1)" 0.13; }

# Prints a Python that has the Markdown parser. apt gives that only to the system's own.
book_python() {
  local python
  for python in python3 /usr/bin/python3; do
    "$python" -c 'import markdown_it, sys
sys.exit(sys.version_info < (3, 9) or int(markdown_it.__version__.split(".")[0]) < 2)' 2>/dev/null &&
      echo "$python" && return
  done
  return 1
}

book_needs='has_doxygen doxygen tools doxygen
has_markdown python3-markdown-it tools python markdown-it-py'

set_up_book() {
  # The style sheet is only in apt, and the book builds without it.
  { has_doxygen && has_markdown; } || satisfy "$book_needs"$'\nhas_book_style doxygen-awesome-css none'
}

set_up_pdf() { satisfy 'has_typst typst tools typst'; }

has_venv() { has_python && python3 -c 'import ensurepip' 2>/dev/null; }
set_up_package() {
  set_up_book
  satisfy 'has_venv python3-venv tools python'
}

# The exam bank is exported by libraries that only pip has. They need Python 3.11.
exam_packages='text2qti==0.8.0
moodle-tools==1.1.0
markdown==3.11.5
markdown-it-py==4.4.0'

has_exam_tools() { has_pip_packages "$prefix/exam" "$exam_packages"; }
make_exam_python() {
  if python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    make_venv "$1"
  else
    conda_install exam python=3.12 pip
  fi
}
set_up_exam() {
  pip_install "$prefix/exam" "$exam_packages" make_exam_python ||
    die "the exam bank needs those packages, and they were not installed."
}
