# shellcheck shell=bash
# What the workbook needs, and how to tell whether it is there. Sourced by install.sh.
# Each need is tested by using it, so it does not matter how it was installed.

: "${prefix:?}"

# Each line: a test, the apt package, the conda environment, and the conda packages.
# Newer builds of Catch2 and fmt need a newer C++ library than many systems have.
toolchain_needs='
has_cmake      cmake                tools      cmake
has_builder    ninja-build          tools      ninja
has_catch2     libcatch2-dev        libraries  catch2=3.6
has_fmt        libfmt-dev           libraries  fmt=9.1
has_json       nlohmann-json3-dev   libraries  nlohmann_json
has_cli11      libcli11-dev         libraries  cli11
has_boost      libboost-dev         libraries  libboost-headers=1.84'

has_cmake() { have cmake && at_least "$(cmake --version | grep -oE '[0-9]+\.[0-9]+' | head -n 1)" 3.25; }
has_builder() { have ninja || have make; }
has_catch2() { has_header catch2/catch_version_macros.hpp 'CATCH_VERSION_MAJOR * 100 + CATCH_VERSION_MINOR >= 304'; }
has_fmt() { has_header fmt/core.h 'FMT_VERSION >= 90000'; }
has_json() { has_header nlohmann/json.hpp 'NLOHMANN_JSON_VERSION_MINOR >= 10'; }
has_cli11() { has_header CLI/Version.hpp 'CLI11_VERSION_MAJOR >= 2'; }
has_boost() { has_header boost/crc.hpp 1; }

# has_header HEADER CONDITION
has_header() {
  printf '#include <%s>\n#if !(%s)\n#error\n#endif\n' "$1" "$2" |
    "$cxx" -E -x c++ "-I$prefix/libraries/include" - >/dev/null 2>&1
}

# unmet TABLE: the lines whose test fails.
unmet() {
  local test rest
  while read -r test rest; do
    if [[ -n $test ]] && ! "$test" </dev/null; then echo "$test $rest"; fi
  done <<<"$1"
}

# satisfy TABLE: apt first, and conda-forge for what is missing after that.
satisfy() {
  local missing environment packages
  missing=$(unmet "$1")
  [[ -n $missing ]] || return 0
  export installed=yes
  # conda's g++ does not look in the system's folders, so apt's libraries are of no use to it.
  mapfile -t packages < <(awk -v own="${cxx:-}" '$3 != "libraries" || own !~ /conda-linux/ { print $2 }' <<<"$missing")
  if ((${#packages[@]} > 0)) && apt_install "${packages[@]}"; then missing=$(unmet "$missing"); fi
  for environment in tools libraries; do
    mapfile -t packages < <(awk -v here=$environment '$3 == here { for (i = 4; i <= NF; ++i) print $i }' <<<"$missing")
    ((${#packages[@]} > 0)) || continue
    if [[ $environment == libraries ]]; then packages=(--no-deps "${packages[@]}"); fi
    conda_install $environment "${packages[@]}"
  done
  hash -r
}

# builds_and_runs NVCC CXX. Nothing less will do: nvcc's headers refuse a g++ that is too new, but
# their clash with a new C library shows only when a kernel is compiled.
builds_and_runs() {
  local folder status=0
  folder=$(mktemp -d)
  printf '%s\n' '#include <cmath>' '#include <curand.h>' '#include <cublas_v2.h>' \
    '__global__ void kernel(float* x) { *x = rsqrtf(*x); }' 'int main() { return 0; }' >"$folder/trial.cu"
  (cd "$folder" && "$1" -ccbin "$2" -std=c++20 trial.cu -o trial && ./trial) >/dev/null 2>&1 || status=1
  rm -r "$folder"
  return $status
}

# Sets nvcc to a toolkit of 12.4 or newer that has cuRAND and cuBLAS, and cxx to a g++ that suits it.
find_compilers() {
  local candidate
  for candidate in "${CUDACXX:-}" "$prefix/cuda/bin/nvcc" nvcc /usr/local/cuda/bin/nvcc; do
    nvcc=$(command -v "$candidate") || continue
    at_least "$("$nvcc" --version | sed -n 's/.*release \([0-9.]*\).*/\1/p')" 12.4 || continue
    for cxx in "${CXX:-}" "${nvcc%/*}"/*-conda-linux-gnu-g++ g++ g++-{15,14,13,12}; do
      cxx=$(command -v "$cxx") || continue
      if at_least "$("$cxx" -dumpversion)" 12 && builds_and_runs "$nvcc" "$cxx"; then return 0; fi
    done
  done
  return 1
}

# The toolkit to install: one that the driver can run, and that can build for the card.
suitable_cuda_version() {
  local driver card
  driver=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: \([0-9.]*\).*/\1/p') || true
  card=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | head -n 1) || true
  if [[ -z $driver ]] || { at_least "$driver" 13.0 && at_least "$card" 7.5; }; then
    echo 13.0
  elif at_least "$card" 10.0; then
    echo 12.8
  else
    echo 12.4
  fi
}

install_cuda() {
  local packages=("cuda-version=$1" cuda-nvcc cuda-cudart-dev libcurand-dev libcublas-dev)
  if have nvidia-smi; then packages+=(cuda-sanitizer-api); fi
  conda_install cuda "${packages[@]}"
}

# set_up_toolchain [CUDA VERSION]: leaves nvcc and cxx set.
set_up_toolchain() {
  if [[ -n ${1:-} ]]; then
    at_least "$1" 12.4 || die "the workbook needs CUDA 12.4 or newer, and any driver for 12.x runs that: use --cuda 12.4"
    install_cuda "$1"
  fi
  if ! find_compilers; then
    # A toolkit that is there may lack only a compiler that suits it.
    if ! { { have nvcc || [[ -x /usr/local/cuda/bin/nvcc ]]; } && apt_install g++ g++-12 && find_compilers; }; then
      install_cuda "${1:-$(suitable_cuda_version)}"
      find_compilers || die "nvcc and g++ are installed in $prefix/cuda, but do not work together"
    fi
  fi
  satisfy "$toolchain_needs"
}
