# Copy to .github/workflows/ in the repository that holds phasediff.toml.
name: phasediff

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    name: ${{ matrix.phase }} ${{ matrix.shard }}/2
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        phase: [lex, parse, check, lower, emit-c, run]
        shard: [1, 2]
    env:
      PHASE: ${{ matrix.phase }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      # Pin phasediff in this file: a wheel's path, or a git URL and commit.
      - run: python -m pip install -r requirements.txt
      # With strace, phasediff sees which files a compiler reads, and so can cache its results.
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq strace
      # Install here whatever your compilers need, such as Ruby.
      - name: Compare
        run: phasediff check --phase "$PHASE" --shard "$SHARD/2" --annotations --json "$RUNNER_TEMP/$PHASE-$SHARD.json"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.phase }}-${{ matrix.shard }}
          path: ${{ runner.temp }}/${{ matrix.phase }}-${{ matrix.shard }}.json
          if-no-files-found: error

  # Make this the required check: it holds the whole corpus to each phase's minimums.
  report:
    needs: gate
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: python -m pip install -r requirements.txt
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Merge
        run: phasediff merge shards/*.json --html phasediff.html --junit phasediff.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: phasediff-report
          path: |
            phasediff.html
            phasediff.xml
      # A phase whose jobs all died left no file for the merge to miss.
      - name: Every gate passed
        if: ${{ needs.gate.result != 'success' }}
        run: exit 1
