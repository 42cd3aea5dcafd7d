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
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: cargo xtask test

  # The desktops are built as `cargo xtask dist --all` builds them, and the rest with their makers' SDKs.
  libraries:
    strategy:
      fail-fast: false
      matrix:
        platform: [linux-x86_64, linux-arm64, windows, macos, android, ios, web, web-nothreads]
    runs-on: ${{ matrix.platform == 'ios' && 'macos-latest' || 'ubuntu-latest' }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: matrix.platform == 'ios'
        run: rustup target add aarch64-apple-ios
      - if: matrix.platform != 'ios'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: startsWith(matrix.platform, 'web')
        uses: mymindstorm/setup-emsdk@v14
        with:
          # The version that builds Godot 4.6's own web templates.
          version: 4.0.11
      # The runners come with Xcode or the NDK, and set ANDROID_NDK_HOME.
      - run: cargo xtask dist --platform ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-${{ matrix.platform }}
          path: target/dist/bin/
          if-no-files-found: error

  zips:
    needs: libraries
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
      - run: cargo xtask csharp
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - run: dotnet build tests/csharp
      - uses: actions/upload-artifact@v4
        with:
          name: zips
          path: target/dist/*.zip
          if-no-files-found: error

  drop-in:
    needs: zips
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v5
        with:
          name: zips
          path: target/zips
      - run: cargo xtask drop-in --zip target/zips/ride_and_wield-*.zip

  release:
    if: github.ref_type == 'tag'
    needs: [test, drop-in]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_REPO: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: zips
      - name: Check that the tag is the version in Cargo.toml
        run: ls "ride_and_wield-${GITHUB_REF_NAME#v}.zip"
      - name: Attach the zips to the tag's release
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" ./*.zip --clobber

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: site
          create-args: --channel conda-forge mdbook=0.5.2
          init-shell: none
      - run: micromamba run --name site cargo xtask docs --site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/site

  publish-site:
    if: github.ref == 'refs/heads/main'
    needs: site
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
