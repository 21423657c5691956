name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
    - uses: actions/checkout@v4
    - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
    - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends prometheus prometheus-pushgateway
    - run: cargo fmt --check
    - run: cargo clippy --locked --all-targets -- -D warnings
    # The test of the static binary needs root.
    - run: cargo test --locked -- --include-ignored --skip static_binary
