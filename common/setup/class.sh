# shellcheck shell=bash
# What only an instructor's commands need. Sourced by install.sh.

: "${prefix:?}"

has_libarchive() { CPATH=$prefix/tools/include${CPATH:+:$CPATH} has_header archive.h 'ARCHIVE_VERSION_NUMBER >= 3004000'; }
has_yaml_cpp() { has_header yaml-cpp/yaml.h 1; }
has_bubblewrap() { have bwrap && at_least "$(bwrap --version | grep -oE '[0-9]+\.[0-9]+')" 0.8; }

set_up_class_libraries() {
  # libarchive is among the tools, because conda's needs the packages that it depends on.
  # Newer builds of yaml-cpp need a newer C++ library than many systems have.
  satisfy 'has_libarchive libarchive-dev tools libarchive
has_yaml_cpp libyaml-cpp-dev libraries yaml-cpp=0.7'
}

set_up_class() {
  set_up_class_libraries
  satisfy 'has_python python3 tools python'
  # A handout needs no sandbox, and `class` says so itself if it has none.
  (satisfy 'has_bubblewrap bubblewrap tools bubblewrap') || true
}
