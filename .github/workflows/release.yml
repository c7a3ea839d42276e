name: Release
on:
  push:
    tags: ["v*"]
permissions: {}
jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    permissions: {contents: read}
    steps:
      - run: apt-get update && apt-get install -y git make
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: make package
      - name: Check that the tag, the command and action.yml name one version
        run: |
          test "$(build/bin/benchwarmer --version)" = "benchwarmer ${GITHUB_REF_NAME#v}"
          grep -q "/download/$GITHUB_REF_NAME$" action.yml
      - name: Gather the files, with their checksums
        run: |
          mkdir release
          cp build/*.deb release/
          strip -o "release/benchwarmer-linux-$(uname -m)" build/bin/benchwarmer
          cd release
          for file in *; do sha256sum "$file" >"$file.sha256"; done
      - uses: actions/upload-artifact@v7
        with: {name: "${{ matrix.runner }}", path: release}
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions: {contents: write}
    steps:
      - uses: actions/download-artifact@v8
        with: {path: release, merge-multiple: true}
      - run: gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
