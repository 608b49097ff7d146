name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11", run: .ci/run }
          - { os: ubuntu-latest, python: "3.11", run: python scripts/check_floors.py -q -n auto }
          - { os: ubuntu-latest, python: "3.x", run: python scripts/start.py test -q }
          - { os: windows-latest, python: "3.x", run: QT_QPA_FONTDIR=C:/Windows/Fonts python scripts/start.py test -q }
          - { os: macos-latest, python: "3.x", run: python scripts/start.py test -q }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
        with:
          python: ${{ matrix.python }}
      - run: ${{ matrix.run }}

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a C library at least as new as the one that built it.
        os: [ubuntu-22.04, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
        with:
          python: "3.12"
      - run: python scripts/bundle/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: mlexplorer-${{ runner.os }}-${{ runner.arch }}
          path: dist/mlexplorer-*
          if-no-files-found: error
