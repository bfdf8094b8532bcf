# On a tag such as v0.1.0, builds a wheel and an archive for each platform, tries each wheel, and
# attaches them all to a draft release. Started by hand, it only builds and tries them.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, os: macos-15-intel }
          - { target: aarch64-apple-darwin, os: macos-15 }
          - { target: x86_64-pc-windows-msvc, os: windows-2025 }
    runs-on: ${{ matrix.os }}
    steps:
      # The wheel takes the driver through a link, which Windows would check out as text.
      - run: git config --global core.symlinks true
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -F "version = \"${GITHUB_REF_NAME#v}\"" <(sed '/^\[features\]/q' Cargo.toml)
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          manylinux: 2_28
          args: --release --out dist
      - name: Try the wheel outside the checkout
        run: |
          pip install "$(echo dist/*.whl)[cluster]"
          cd "$RUNNER_TEMP"
          linesman simulate --drives 20 --pgn --out run
          linesman validate run
          python -m linesman_cluster --workers 2 --shards 4 validate run
      - name: Put the same binary in an archive
        env:
          NAME: linesman-${{ matrix.target }}
        run: |
          python -m zipfile --extract dist/*.whl unpacked
          mkdir "$NAME" archives
          cp LICENSE README.md "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            cp unpacked/*.data/scripts/linesman.exe "$NAME"
            python -m zipfile --create "archives/$NAME.zip" "$NAME"
          else
            install -m 755 unpacked/*.data/scripts/linesman "$NAME"
            tar czf "archives/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            dist/*
            archives/*
          if-no-files-found: error

  release:
    # One platform's failure does not hold back the others.
    if: ${{ github.ref_type == 'tag' && !cancelled() }}
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/* archives/*
