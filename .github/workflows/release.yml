name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          # What is published is built from source alone.
          cache: false
      - run: make test
      - run: make dist
      - name: Check that the package works and has the tag's version
        run: |
          sudo dpkg -i dist/ov_*_linux_amd64.deb
          test "$(ov version)" = "ov ${GITHUB_REF_NAME#v}"
          ov install claude-code
          ov doctor claude-code
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --title "ov $GITHUB_REF_NAME" --notes-file CHANGELOG.md dist/*
