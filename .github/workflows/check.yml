name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache-dependency-path: "*/go.sum"
      - name: Install what the scenarios need (Linux)
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends age bubblewrap dbus gnome-keyring libsecret-tools ripgrep socat tmux zsh
          # The scenarios then get a network namespace with only loopback.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install what the scenarios need (macOS)
        if: runner.os == 'macOS'
        run: brew install age ripgrep tmux
      - run: make demo
      - run: make test
      - run: make lint
      - run: make e2e
