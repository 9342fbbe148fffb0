# Publishes the site. In the repository's settings, choose Pages > Source: GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ~/.cache/sai
          key: tools-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'xtask/src/setup.rs') }}
          restore-keys: tools-${{ runner.os }}-
      # The release that the code is linted with: a newer clippy would bring new warnings.
      - run: rustup toolchain install 1.96 --profile default && rustup default 1.96
      - name: Build and test
        run: bash .ci/run
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
