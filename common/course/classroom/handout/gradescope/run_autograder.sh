#!/usr/bin/env bash
# Gradescope runs this for each submission, as root. setup.sh has built everything.
set -uo pipefail

results=/autograder/results/results.json
chmod go= /autograder
mkdir -p "$(dirname "$results")"
# With no results, Gradescope reports an error of the autograder, which is not a grade.
rm -f "$results"
/opt/cuda-workbook/build/workbook-class autograde /autograder/source/autograder.json /autograder/submission "$results"
[[ -e $results ]]
