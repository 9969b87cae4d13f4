# shellcheck shell=bash
# Answers whose grades are known. They are made from the solutions, so that a handout holds none.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)

# put FILE COMMAND...: writes what the command prints.
put() {
  mkdir -p "$(dirname "$1")"
  "${@:2}" >"$1"
}

# Each of these takes an exercise's name.
right() { cat "$root"/solutions/*/"$1.cu"; }
untouched() { cat "$root"/chapters/*/skeleton/"$1.cu"; }
wrong() { untouched "$1" && echo 'int i_ran_out_of_time;'; }
unbuildable() { right "$1" && echo 'this is not CUDA'; }
leaky() { printf '#include <cuda_runtime.h>\n#define cudaFree(pointer) cudaSuccess\n' && right "$1"; }
from_windows() { printf '\xef\xbb\xbf' && right "$1" | sed 's/$/\r/'; }

# pack ARCHIVE FOLDER: moves what the folder holds into a .zip or .tar.gz file.
pack() {
  local how=(czf "$1")
  if [[ $1 == *.zip ]]; then how=(cf "$1" --format=zip); fi
  mkdir -p "$(dirname "$1")"
  (cd "$2" && shopt -s dotglob && LC_ALL=C.UTF-8 cmake -E tar "${how[@]}" -- *)
  rm -r "$2"
}
