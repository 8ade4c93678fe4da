# A tag such as v0.2.0 makes a release with the command, the wheels and the source package, and
# publishes the page. Started by hand, it only builds and checks them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

# What is shipped is built once, as a whole.
env:
  CARGO_INCREMENTAL: 0

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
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
          - { runner: ubuntu-24.04, system: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, system: linux-aarch64 }
          - { runner: macos-latest, system: macos-aarch64 }
          - { runner: macos-15-intel, system: macos-x86_64 }
          - { runner: windows-latest, system: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: enumera-${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the command for glibc 2.28, as the wheel is, whichever the runner has
        if: runner.os == 'Linux'
        run: |
          python -m pip install cargo-zigbuild ziglang
          target=$(rustc --print host-tuple)
          cargo zigbuild --release --locked --package enumera-cli --target "$target.2.28"
          install -D "target/$target/release/enumera" "$NAME/bin/enumera"
          newest=$(objdump -T "$NAME/bin/enumera" | grep -o 'GLIBC_2\.[0-9]*' | cut -d . -f 2 | sort -n | tail -n 1)
          test "$newest" -le 28
      - name: Build the command
        if: runner.os != 'Linux'
        run: cargo install --locked --no-track --path crates/enumera-cli --root "$NAME"
      - name: Try the command, and pack it
        run: |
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
      - uses: actions/upload-artifact@v7
        with:
          name: files-${{ matrix.system }}
          path: dist

  # For the Pythons that no wheel serves, such as the free-threaded ones.
  source:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14t"
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Try the source package
        run: |
          python -m pip install dist/*.tar.gz
          python -c 'import enumera; assert enumera.load("tic-tac-toe", up_to="all").count == 765'
      - uses: actions/upload-artifact@v7
        with:
          name: files-source
          path: dist

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: cargo build --locked --package enumera-cli
      - run: web/build
      - run: npx playwright test
        working-directory: web
      - uses: actions/upload-pages-artifact@v5
        with:
          path: web/dist

  release:
    if: github.event_name == 'push'
    needs: [check, build, source, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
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
        uses: actions/deploy-pages@v5
