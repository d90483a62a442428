name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Once for all runners: shards only merge if one build made them.
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: scripts/shaderproof --version
      - uses: actions/upload-artifact@v4
        with:
          name: program
          path: target/release/shaderproof

  shard:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        # Each is a runner's label, and part of its device's name.
        gpu: [nvidia, amd]
        shard: [1, 2, 3, 4]
    runs-on: [self-hosted, linux, "${{ matrix.gpu }}"]
    timeout-minutes: 60
    env:
      GPU: ${{ matrix.gpu }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: program
      - name: Run
        # A regression fails the merge, where the whole night is seen.
        run: |
          chmod +x shaderproof
          baseline=()
          [[ -f baselines/$GPU.csv ]] && baseline=(--baseline "baselines/$GPU.csv")
          ./shaderproof run --require-device "$GPU" --shard "$SHARD/4" --out out --triage "${baseline[@]}" || (($? == 1))
      - uses: actions/upload-artifact@v4
        if: ${{ always() }}
        with:
          name: shard-${{ matrix.gpu }}-${{ matrix.shard }}
          path: out

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        gpu: [nvidia, amd]
    runs-on: ubuntu-24.04
    env:
      SHADERPROOF: ./shaderproof
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: program
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-${{ matrix.gpu }}-*
          path: shards
      - uses: actions/cache/restore@v4
        with:
          path: archive
          key: nights-${{ matrix.gpu }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nights-${{ matrix.gpu }}-
      - name: Merge, and compare with the night before
        run: |
          chmod +x shaderproof
          scripts/nightly archive --merge shards/* 2>&1 | tee summary.txt
      - name: Summarise
        if: ${{ !cancelled() }}
        # Indented, it is a code block whatever it holds.
        run: head -n 500 summary.txt | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: archive
          key: nights-${{ matrix.gpu }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: night-${{ matrix.gpu }}
          path: |
            archive/latest/
            archive/history.html
