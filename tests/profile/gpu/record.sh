#!/usr/bin/env bash
# record.sh PREFIX [sanitize | hopper]: checks and times kernels on this machine's GPU, into
# PREFIX_tuning.csv, PREFIX_unseen.csv and PREFIX_pairs.csv. With `sanitize`, it then runs
# compute-sanitizer. With `hopper`, it records only PREFIX_hopper.csv, which needs a Hopper card.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
prefix=${1:?name the start of the files, such as tests/profile/gpu/H100}
programs=$(mktemp -d)
trap 'rm -r "$programs"' EXIT

tuning=(tuning tuning_{layers,uneven,attention,normalisation,quantised,scans,sparse})
unseen=(unseen_{attention,normalisation,quantised,scans,sparse})
pairs=(pairs_{memory,products,parallelism,arithmetic})
sets=("${tuning[@]}" "${unseen[@]}" "${pairs[@]}")
architecture=-arch=native
if [[ ${2:-} == hopper ]]; then
  sets=(hopper_{copies,clusters,products})
  architecture=-gencode=arch=compute_90a,code=sm_90a # -arch=native gives sm_90, which has no wgmma
fi

# in_parallel COMMAND...: runs it for each of the sets, whose name takes the place of {}.
in_parallel() { printf '%s\n' "${sets[@]}" | xargs -P "$(nproc)" -I {} "$@"; }

# table HEADER SET...
table() {
  echo "# $(nvidia-smi --id=0 --query-gpu=name,driver_version --format=csv,noheader | sed 's/, /, driver /')," \
    "nvcc $(nvcc --version | sed -n 's/.*, V//p')"
  echo "set,$1,measured_seconds"
  for set in "${@:2}"; do timeout 60 "$programs/$set" time | sed "s/^/$set,/"; done
}

in_parallel nvcc -std=c++20 -O2 "$architecture" --extended-lambda -lineinfo -Werror all-warnings \
  -Xcompiler=-Wall,-Wextra,-Werror -I"$here/../../.." "$here/{}.cu" -o "$programs/{}"
in_parallel timeout 60 "$programs/{}" check
if [[ ${2:-} == hopper ]]; then
  table kernel "${sets[@]}" >"$programs/hopper.csv"
  mv "$programs/hopper.csv" "${prefix}_hopper.csv"
  exit
fi
table kernel "${tuning[@]}" >"$programs/tuning.csv"
table kernel "${unseen[@]}" >"$programs/unseen.csv"
table pair,change,version "${pairs[@]}" >"$programs/pairs.csv"
for name in tuning unseen pairs; do mv "$programs/$name.csv" "${prefix}_$name.csv"; done

if [[ ${2:-} == sanitize ]]; then
  sets=("${unseen[@]}" "${pairs[@]}")
  for tool in memcheck racecheck initcheck synccheck; do
    in_parallel timeout 60 compute-sanitizer --tool $tool --error-exitcode 1 \
      --kernel-name-exclude kns=count_wrong "$programs/{}" small
  done
fi

awk -F, 'NR > 2 { seconds[$2, $4] += $5; names[$2] }
  END {
    for (name in names) {
      gain = seconds[name, "before"] / seconds[name, "after"]
      if (gain < 1.2) { printf "%s gains only %.2f times\n", name, gain; status = 1 }
    }
    exit status
  }' "${prefix}_pairs.csv"
