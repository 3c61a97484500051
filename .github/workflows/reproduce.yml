name: Full reproduction

on:
  schedule:
    - cron: "0 3 1 * *"  # monthly
  workflow_dispatch:

permissions:
  contents: read

jobs:
  experiments:
    runs-on: ubuntu-latest
    outputs:
      names: ${{ steps.list.outputs.names }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - id: list
        run: |
          names=$(basename -s .yaml cscbench/reproduce/experiments/*.yaml | jq -Rnc '[inputs]')
          echo "names=$names" >> "$GITHUB_OUTPUT"

  reproduce:
    needs: experiments
    runs-on: ubuntu-latest
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        name: ${{ fromJSON(needs.experiments.outputs.names) }}
    env:
      NAME: ${{ matrix.name }}
      CSCBENCH_CACHE: ${{ github.workspace }}/.downloads
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - uses: actions/cache@v5
        with:
          path: .downloads
          key: data-${{ matrix.name }}-${{ hashFiles('datasets/catalog.yaml') }}
      - run: pip install .
      - if: matrix.name == 'chung2016'
        run: pip install torch --index-url https://download.pytorch.org/whl/cpu
      - if: matrix.name == 'leaderboard'
        run: pip install catboost
      # An empty folder, so that nothing resumes from the committed scores. Five splits come first,
      # so that a run that is cut short still has every data set.
      - name: Train everything afresh
        timeout-minutes: 340
        run: |
          cscbench reproduce "$NAME" --out fresh --repeats 5 > /dev/null
          cscbench reproduce "$NAME" --out fresh
      - name: Fail if a committed verdict has turned
        run: |
          decided='.[] | select(.experiment == env.NAME and .verdict != "inconclusive")'
          jq -c "$decided" results/summary.json | sort > committed.txt
          jq -c "$decided" fresh/summary.json | sort > fresh.txt
          comm -23 committed.txt fresh.txt | tee turned.txt
          test ! -s turned.txt
      - if: always()
        run: cat "fresh/$NAME.md" >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: fresh
