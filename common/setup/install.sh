# shellcheck shell=bash
# Finds what the workbook needs, and installs what is missing: from apt where it may, and otherwise
# from conda-forge into a folder of the user's. Sourced by ./workbook and .ci/run.

# Outside the workbook, because conda's compilers cannot live in a path with spaces.
# common/cmake/Toolchain.cmake looks in the same place.
prefix=${WORKBOOK_PREFIX:-${XDG_DATA_HOME:-$HOME/.local/share}/cuda-workbook}
PATH=$prefix/tools/bin:$PATH

say() { printf '%s\n' "$*" >&2; }
die() { say "workbook: $*" && exit 2; }
have() { command -v "$1" >/dev/null; }
at_least() { [[ -n $1 ]] && printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }
person_is_there() { [[ -t 0 && -t 2 ]]; }

# Shows a command, and asks whether to run it if there is anyone to ask.
agreed() {
  local answer
  say "The workbook needs to run:  $(printf '%q ' "$@")"
  person_is_there || return 0
  read -r -p "Go ahead? [Y/n] " answer
  [[ $answer != [nN]* ]]
}

# apt_install PACKAGE...: installs those that apt has. Fails if apt may not be used.
apt_install() {
  local apt=(apt-get) package known=()
  have apt-get || return 1
  if ((EUID != 0)); then
    apt=(sudo apt-get)
    have sudo && { person_is_there || sudo -n true 2>/dev/null; } || return 1
  fi
  agreed "${apt[@]}" install -y --no-install-recommends "$@" || return 1
  "${apt[@]}" update -qq >&2 || return 1
  for package in "$@"; do
    if apt-cache show "$package" 2>/dev/null | grep '^Version:' >/dev/null; then known+=("$package"); fi
  done
  ((${#known[@]} == 0)) ||
    DEBIAN_FRONTEND=noninteractive "${apt[@]}" install -qq -y --no-install-recommends "${known[@]}" >&2
}

fetch_micromamba() {
  local platform=linux-64 target=$prefix/micromamba
  if [[ $(uname -m) == aarch64 ]]; then platform=linux-aarch64; fi
  local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform
  local fetch=(curl --fail --location --silent --show-error --output "$target.part" "$url")
  have curl || apt_install curl ca-certificates || true
  mkdir -p "$prefix"
  agreed "${fetch[@]}" && "${fetch[@]}" && chmod +x "$target.part" && mv "$target.part" "$target"
}

# conda_install ENVIRONMENT [--no-deps] PACKAGE...
conda_install() {
  local environment=$prefix/$1 conda verb=create
  shift
  if [[ -d $environment/conda-meta ]]; then verb=install; fi
  local arguments=("$verb" --yes --quiet --prefix "$environment" --override-channels --channel conda-forge "$@")
  for conda in micromamba mamba conda "$prefix/micromamba"; do
    if have "$conda"; then break; fi
  done
  if have "$conda" || fetch_micromamba; then
    if agreed "$conda" "${arguments[@]}" && "$conda" "${arguments[@]}" >&2; then return; fi
  else
    conda=micromamba
  fi
  die "something is still missing. To install it, run:  $(printf '%q ' "$conda" "${arguments[@]}")"
}

has_pip_packages() { [[ -x $1/bin/python && $(cat "$1/installed.txt" 2>/dev/null) == "$2" ]]; }
make_venv() { satisfy 'has_venv python3-venv tools python' && python3 -m venv --clear "$1"; }

# pip_install FOLDER REQUIREMENTS [MAKER]: gives FOLDER a Python with those packages, one per line,
# unless it has them. The function MAKER makes the empty environment. The folder records the list
# only once it is complete.
pip_install() {
  local wanted=$1/requirements.txt
  local install=("$1/bin/python" -m pip install --quiet --disable-pip-version-check -r "$wanted")
  ! has_pip_packages "$1" "$2" || return 0
  mkdir -p "$(dirname "$1")"
  {
    flock 8
    has_pip_packages "$1" "$2" || {
      say "These Python packages are needed: ${2//$'\n'/, }"
      agreed "${install[@]}" && "${3:-make_venv}" "$1" &&
        echo "$2" >"$wanted" && "${install[@]}" >&2 && cp "$wanted" "$1/installed.txt"
    }
  } 8>"$1.lock"
}

# shellcheck source=common/setup/needs.sh
source "$(dirname "${BASH_SOURCE[0]}")/needs.sh"
# shellcheck source=common/setup/book.sh
source "$(dirname "${BASH_SOURCE[0]}")/book.sh"
# shellcheck source=common/setup/lab.sh
source "$(dirname "${BASH_SOURCE[0]}")/lab.sh"
# shellcheck source=common/setup/class.sh
source "$(dirname "${BASH_SOURCE[0]}")/class.sh"
# shellcheck source=common/setup/generate.sh
source "$(dirname "${BASH_SOURCE[0]}")/generate.sh"
