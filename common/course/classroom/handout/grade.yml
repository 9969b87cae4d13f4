# Grades exercises/ on every push, with no GPU. The run fails until every exercise has passed.
name: Grade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: grade-${{ github.ref }}
  cancel-in-progress: true

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5

      - name: Fetch the compilers of an earlier run
        id: compilers
        uses: actions/cache/restore@v5
        with:
          path: ~/.local/share/cuda-workbook
          key: compilers-${{ hashFiles('common/setup/*') }}

      - name: Set up
        run: bash workbook setup

      # Saved here, since actions/cache alone saves nothing from a run that fails.
      - name: Keep the compilers
        if: steps.compilers.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.local/share/cuda-workbook
          key: ${{ steps.compilers.outputs.cache-primary-key }}

      - name: Grade
        run: |
          status=0
          bash workbook grade > report.txt || status=$?
          # Indented, so that the summary shows it as plain text.
          sed 's/^/    /' report.txt | tee -a "$GITHUB_STEP_SUMMARY"
          exit "$status"
