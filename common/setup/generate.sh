# shellcheck shell=bash
# What only ./workbook generate needs. Sourced by install.sh.

# Prints the pinned libraries, which pyproject.toml lists as an extra.
generate_libraries() {
  grep '^generate = ' "$(dirname "${BASH_SOURCE[0]}")/../../pyproject.toml" | grep -oE '"[^"]+"' | tr -d '"'
}

# Installs them in a virtual environment of their own, and sets WORKBOOK_PYTHON to its Python.
set_up_generate() {
  local folder=${build:?}/python-for-generate
  export WORKBOOK_PYTHON=$folder/bin/python
  pip_install "$folder" "$(generate_libraries)" ||
    die "the Python libraries for generate were not installed. That needs the network, just once."
}
