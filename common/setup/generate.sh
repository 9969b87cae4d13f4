# shellcheck shell=bash
# What only ./workbook generate needs. Sourced by install.sh.

# Prints the pinned libraries, which pyproject.toml lists as an extra.
generate_libraries() {
  grep '^generate = ' "$(dirname "${BASH_SOURCE[0]}")/../../pyproject.toml" | grep -oE '"[^"]+"' | tr -d '"'
}

# Installs them in a virtual environment of their own, and sets WORKBOOK_PYTHON to its Python.
set_up_generate() {
  local folder=${build:?}/python-for-generate libraries install
  export WORKBOOK_PYTHON=$folder/bin/python
  [[ -x $WORKBOOK_PYTHON && $(cat "$folder/installed" 2>/dev/null) == "$(generate_libraries)" ]] && return
  satisfy 'has_venv python3-venv tools python'
  python3 -m venv --clear "$folder"
  mapfile -t libraries < <(generate_libraries)
  install=("$WORKBOOK_PYTHON" -m pip install --quiet --disable-pip-version-check "${libraries[@]}")
  { agreed "${install[@]}" && "${install[@]}" >&2; } ||
    die "the Python libraries for generate were not installed. That needs the network, just once."
  generate_libraries >"$folder/installed"
}
