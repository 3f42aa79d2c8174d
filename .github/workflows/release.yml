# A tag builds every wheel and binary, tries each on its own system, and drafts a release of them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        target:
          - x86_64-unknown-linux-gnu
          - aarch64-unknown-linux-gnu
          - x86_64-apple-darwin
          - aarch64-apple-darwin
          - x86_64-pc-windows-gnu
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install build cargo-zigbuild maturin ziglang
      - if: contains(matrix.target, 'windows')
        run: sudo apt-get update && sudo apt-get install -y binutils-mingw-w64-x86-64
      - run: rustup target add ${{ matrix.target }}
      - run: .ci/dist ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  portable:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: pipx run build --sdist
      - run: rustup target add wasm32-unknown-unknown
      - run: cargo page --build
      - run: tar -czf dist/wantam-page.tar.gz -C target site
      - uses: actions/upload-artifact@v4
        with:
          name: portable
          path: dist

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: pip install --no-index --find-links dist --only-binary wantam wantam
      - run: test "$(wantam count tilings 6x8 --pieces L3)" = 1514
      - run: python -c 'import wantam; assert wantam.tilings("6x8", pieces="L3").count() == 1514'

  draft:
    if: github.ref_type == 'tag'
    needs: [portable, try]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
