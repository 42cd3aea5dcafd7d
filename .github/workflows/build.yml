name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

defaults:
  run:
    shell: bash

jobs:
  platform:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since the library needs a C library as new as the one it was built on.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - if: runner.os == 'macOS'
        run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
      - uses: Swatinem/rust-cache@v2
      - name: Lint, test and try the zip
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Test and try the zip
        if: runner.os != 'Linux'
        run: |
          cargo xtask test
          cargo xtask drop-in
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-${{ runner.os }}
          path: target/dist/bin/
          if-no-files-found: error

  zip:
    needs: platform
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v5
        with:
          pattern: libraries-*
          path: target/libraries
      - run: cargo xtask dist --libraries target/libraries --no-build
      - run: cargo xtask drop-in --zip target/dist/ride_and_wield-*.zip
      - uses: actions/upload-artifact@v4
        with:
          name: ride_and_wield
          path: target/dist/*.zip
          if-no-files-found: error
