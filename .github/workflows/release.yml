# Most players have no Rust, so a tag such as v0.1.0 publishes ready-made commands.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  check:
    uses: ./.github/workflows/check.yml

  licences:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: mkdir licences && bash .ci/licences licences
      - uses: actions/upload-artifact@v7
        with:
          name: licences
          path: licences/*
          if-no-files-found: error

  build:
    needs: licences
    strategy:
      matrix:
        include:
          # The oldest supported image, so that the commands run on an older glibc.
          - { name: linux-x86_64, os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { name: macos-arm64, os: macos-latest, target: aarch64-apple-darwin }
          - { name: macos-x86_64, os: macos-latest, target: x86_64-apple-darwin, cross: true }
          - { name: windows-x86_64, os: windows-latest, target: x86_64-pc-windows-msvc, exe: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      EXE: ${{ matrix.exe }}
      PACKAGE: symphony-${{ matrix.name }}
      # Players need not install the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo build --release --locked --target "$TARGET" --bin assembler --bin simulator
      - uses: actions/download-artifact@v8
        with:
          name: licences
          path: ${{ env.PACKAGE }}
      - name: Gather the files
        run: |
          mkdir dist
          cp "target/$TARGET/release/"{assembler,simulator}"$EXE" "$PACKAGE"
          cp -R README.md docs "$PACKAGE"
      - name: Try the commands away from the checkout
        if: ${{ !matrix.cross }}
        working-directory: ${{ runner.temp }}
        run: |
          "$GITHUB_WORKSPACE/$PACKAGE/assembler" build -o main.asm
          "$GITHUB_WORKSPACE/$PACKAGE/simulator" run --headless --seconds 1
      - name: Pack
        run: |
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$PACKAGE.zip" "$PACKAGE"
          else
            tar czf "dist/$PACKAGE.tar.gz" "$PACKAGE"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.PACKAGE }}
          path: dist/*
          if-no-files-found: error

  vscode:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: npm ci --ignore-scripts && npm run lint && npm test && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v7
        with:
          name: symphony-vscode
          path: editors/vscode/*.vsix
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [check, build, vscode]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: symphony-*
          merge-multiple: true
      - run: sha256sum symphony-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes symphony-* SHA256SUMS
