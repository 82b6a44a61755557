# A tag such as v0.1.0 builds a wheel and an archive for each platform, and a Maven repository with the plugins.
# It attaches them all to a GitHub release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out dist
      - name: Try the wheel
        run: |
          pip install --no-index --find-links dist assertgap
          test "$(assertgap --version)" = "assertgap ${GITHUB_REF_NAME#v}"
          assertgap check corpus/ledger --format line --output findings.txt || test $? = 1
          grep unchecked-state findings.txt
      - name: Pack the executable
        run: |
          mkdir "assertgap-$TARGET" archives
          python -m zipfile --extract dist/*.whl wheel
          install -m 755 wheel/*.data/scripts/assertgap* "assertgap-$TARGET"
          cp LICENSE README.md "assertgap-$TARGET"
          tar -czf "archives/assertgap-$TARGET.tar.gz" "assertgap-$TARGET"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: |
            dist/*.whl
            archives/*

  plugins:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: gradle/actions/setup-gradle@v5
        with:
          gradle-version: 9.3.1
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
          path: built
      - name: Make the Maven repository
        run: |
          for archive in built/archives/*; do tar -xzf "$archive" -C built; done
          plugins/publish assertgap-maven-repository \
            linux-x86_64=built/assertgap-x86_64-unknown-linux-gnu/assertgap \
            linux-aarch_64=built/assertgap-aarch64-unknown-linux-gnu/assertgap \
            osx-x86_64=built/assertgap-x86_64-apple-darwin/assertgap \
            osx-aarch_64=built/assertgap-aarch64-apple-darwin/assertgap \
            windows-x86_64=built/assertgap-x86_64-pc-windows-msvc/assertgap.exe
          tar -czf assertgap-maven-repository.tar.gz assertgap-maven-repository
      - uses: actions/upload-artifact@v6
        with:
          name: plugins
          path: assertgap-maven-repository.tar.gz

  publish:
    needs: [build, plugins]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes dist/* archives/* ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
