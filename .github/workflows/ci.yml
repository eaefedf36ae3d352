name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    env:
      CHROMIUM: google-chrome # on the runner already; Ubuntu's chromium is a snap
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements.txt
      # The build checks each entry against what it was made from, so an old cache is safe.
      - uses: actions/cache@v6
        with:
          path: |
            _build/cache
            _build/downloads
          key: book-${{ matrix.python }}-${{ github.sha }}
          restore-keys: book-${{ matrix.python }}-
      # Ubuntu withholds the user namespaces that bubblewrap needs.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  # What an instructor does on a laptop. The other tests need Linux's tools and fonts.
  laptop:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
          cache: pip
          cache-dependency-path: requirements.txt
      - run: python -m pip install -r requirements.txt
      - run: python -m pip install --no-deps -e .
      - run: mixbook demo
      - run: >-
          python -m pytest --quiet tests/test_portability.py tests/grading/records
          tests/grading/test_released.py tests/grading/test_confinement.py
      - run: mixbook publish
