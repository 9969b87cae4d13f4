# shellcheck shell=bash
# What only the labs need, and the BLAS that stands in for cuBLAS. Sourced by install.sh.

has_gnuplot() { have gnuplot; }
has_openblas() { has_header openblas_config.h 1 || has_header openblas/openblas_config.h 1; }

blas_needs='has_openblas libopenblas-dev libraries  openblas libopenblas libgfortran5'

set_up_lab() { offer lab "has_gnuplot gnuplot-nox tools gnuplot"$'\n'"$blas_needs"; }
set_up_blas() { offer blas "$blas_needs"; }

# offer NAME NEEDS. The commands run without these, and say what they leave out. So a machine with no
# network, or a person who declines, is no reason to stop; the subshell keeps `die` from ending the launcher.
offer() {
  local asked=${build:?}/$1-needs-asked needs=$2
  [[ -n $(unmet "$needs") && ! -e $asked ]] || return 0
  export installed=yes
  (satisfy "$needs") || say "Continuing without that. To be asked again, delete $asked."
  touch "$asked"
  hash -r
}
