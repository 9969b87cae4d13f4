#!/usr/bin/env bash
# Gradescope runs this for each submission, as root. setup.sh has built everything.
set -uo pipefail

results=/autograder/results/results.json
chmod go= /autograder
mkdir -p "$(dirname "$results")"
# This stands only if the program cannot start. It has no score, since 0 would blame the student.
cat >"$results" <<'END'
{"tests": [{"name": "No grade yet", "status": "failed", "visibility": "visible",
            "output": "The autograder did not start, and this is not a zero. Please tell your instructor."}]}
END

/opt/cuda-workbook/build/workbook-class autograde /autograder/source/autograder.json /autograder/submission "$results"
exit 0 # the results say how it went
