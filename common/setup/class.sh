# shellcheck shell=bash
# What only an instructor's commands need. Sourced by install.sh.

: "${prefix:?}"

has_libarchive() { CPATH=$prefix/tools/include${CPATH:+:$CPATH} has_header archive.h 'ARCHIVE_VERSION_NUMBER >= 3004000'; }
has_yaml_cpp() { has_header yaml-cpp/yaml.h 1; }
has_bubblewrap() { have bwrap && at_least "$(bwrap --version | grep -oE '[0-9]+\.[0-9]+')" 0.8; }

# The course file and the reports have a Python environment of their own, because neither apt nor
# conda-forge is sure to have copydetect.
class_python=$prefix/class-python
class_packages='copydetect==0.5.0
Jinja2==3.1.6
matplotlib==3.9.4; python_version < "3.11"
matplotlib==3.10.7; python_version >= "3.11"
numpy==2.0.2; python_version < "3.11"
numpy==2.3.4; python_version >= "3.11"
Pygments==2.19.2
python-dateutil==2.9.0.post0
PyYAML==6.0.3
tqdm==4.67.1
tzdata==2025.2'

has_class_python() { has_pip_packages "$class_python" "$class_packages"; }

set_up_class_libraries() {
  # libarchive is among the tools, because conda's needs the packages that it depends on.
  # Newer builds of yaml-cpp need a newer C++ library than many systems have.
  satisfy 'has_libarchive libarchive-dev tools libarchive
has_yaml_cpp libyaml-cpp-dev libraries yaml-cpp=0.7'
}

set_up_class() {
  set_up_class_libraries
  satisfy 'has_python python3 tools python'
  # A handout needs neither of these, and `class` itself says what it cannot do without them.
  (satisfy 'has_bubblewrap bubblewrap tools bubblewrap') || true
  (PIP_RETRIES=1 pip_install "$class_python" "$class_packages") || true
}
