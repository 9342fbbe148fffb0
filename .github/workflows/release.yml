# Attaches sai.html and the sai program to the release of a tag such as v1.2.0.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  site:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup toolchain install 1.96 --profile default && rustup default 1.96
      - name: Build and test
        run: bash .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: |
            dist/sai.html
            dist/sai-site.zip
          if-no-files-found: error

  program:
    strategy:
      matrix:
        include:
          # The oldest runner, so that the program needs no new glibc.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, name: sai-linux-x86_64 }
          - { os: macos-latest, target: aarch64-apple-darwin, name: sai-macos-arm64 }
          - { os: macos-latest, target: x86_64-apple-darwin, name: sai-macos-x86_64 }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, name: sai-windows-x86_64.exe, ending: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      NAME: ${{ matrix.name }}
      ENDING: ${{ matrix.ending }}
    steps:
      # The course and the schemas are compiled in, and must have the same bytes everywhere.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.96 --profile minimal --target "$TARGET" && rustup default 1.96
      - run: cargo build --locked --release --package sai-cli --target "$TARGET"
      - run: cp "target/$TARGET/release/sai$ENDING" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ matrix.name }}
          if-no-files-found: error

  publish:
    needs: [site, program]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - run: cd files && sha256sum -- sai* > SHA256SUMS
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" files/* --clobber
