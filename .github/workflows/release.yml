# A tag such as v0.2.0 makes a release with the command and the wheels, and publishes the page.
# Started by hand, it only builds and checks them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: dtolnay/rust-toolchain@stable
      - name: The tag names the version
        if: github.ref_type == 'tag'
        run: test "v$(cargo pkgid enumera | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"
      - run: .ci/check-install

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, system: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, system: linux-aarch64 }
          - { runner: macos-latest, system: macos-aarch64 }
          - { runner: macos-15-intel, system: macos-x86_64 }
          - { runner: windows-latest, system: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - name: Build and try the command
        env:
          NAME: enumera-${{ matrix.system }}
        run: |
          cargo install --locked --no-track --path crates/enumera-cli --root "$NAME"
          test "$("$NAME/bin/enumera" count tic-tac-toe --up-to all)" = 765
          cp README.md LICENSE-* "$NAME"
          mkdir dist
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - name: Build the wheel, which serves every Python from 3.10
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python -c 'import enumera; assert enumera.load("tic-tac-toe", up_to="all").count == 765'
      - uses: actions/upload-artifact@v4
        with:
          name: files-${{ matrix.system }}
          path: dist

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: cargo build --locked --package enumera-cli
      - run: web/build
      - run: npx playwright test
        working-directory: web
      - uses: actions/upload-pages-artifact@v3
        with:
          path: web/dist

  release:
    if: github.event_name == 'push'
    needs: [check, build, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: files-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  publish-page:
    needs: release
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
