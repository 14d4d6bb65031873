name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/mdbook-scala-tests
            ~/.cargo/registry
            target
          key: ci-${{ hashFiles('Cargo.lock', '.ci/run') }}
      - run: .ci/run
        env:
          CHROMIUM: google-chrome
