# Copy to .github/workflows/ in the repository that holds phasediff.toml.
name: phasediff nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

# One campaign at a time, or two nights would each save half of the findings.
concurrency: phasediff-nightly

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 340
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
      - uses: actions/cache/restore@v6
        with:
          path: campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-
      # Status 1 says that findings are still open, which the next step reports.
      - name: Mark what today's compilers have fixed
        if: ${{ hashFiles('campaign/campaign.sqlite') != '' }}
        run: phasediff findings replay --store campaign || test $? = 1
      - name: Fuzz
        run: phasediff fuzz --time 5h --store campaign --html report/campaign.html --json report/campaign.json
      - name: Write a bug report for each open finding
        if: ${{ failure() }}
        run: phasediff findings export --store campaign --to report
      - uses: actions/cache/save@v6
        if: ${{ always() }}
        with:
          path: campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: ${{ always() }}
        with:
          name: campaign
          path: |
            campaign
            report
