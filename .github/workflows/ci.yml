name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: |  # the last is the default
            3.12
            3.11
          cache: pip
      - name: Lint, test and run the quick reproduction
        run: .ci/run
        env:
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu  # torch without CUDA's gigabytes

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - name: The main job
        run: PYTHON=python .ci/main-job --constraint constraints.txt .
      - name: The unit tests
        env:
          PYTHONUTF8: "1"  # for the files that the tests write; the main job runs without it
        run: |
          python -m pip install --constraint constraints.txt --editable . hypothesis psutil pytest pytest-xdist
          python -m pytest --numprocesses auto -q tests/{analysis,costs,data,learners,methods}

  workflows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: docker://rhysd/actionlint:1.7.12
