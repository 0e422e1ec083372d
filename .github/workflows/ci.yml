name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: ["20.19", "24"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      # The tests take Redis and MinIO from the runner's Docker, and actionlint from PATH.
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tools
          create-args: actionlint
          condarc: "channels: [conda-forge]"
          init-shell: none
      - run: echo "$MAMBA_ROOT_PREFIX/envs/tools/bin" >> "$GITHUB_PATH"
      - run: .ci/run

  # Lint and types do not depend on the system, so these only install cpr and run the tests.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
          cache: npm
      # In each system's own shell.
      - run: npm run setup && cpr demo
      # Neither runner has Docker for Linux images. The tests install the servers that conda-forge has for the system.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: npm test
        shell: bash
        env:
          # A test whose server cannot be had is skipped with a notice. On Linux that is an error.
          CI: "false"

  install:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
          cache: npm
      - run: npm ci && npm run install-matrix

  tokens:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          max-growth: 25
