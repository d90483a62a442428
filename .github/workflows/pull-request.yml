name: Pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  lavapipe:
    runs-on: ubuntu-24.04
    # Ubuntu has no packages of Chromium and SwiftShader.
    container: rust:1.95-bookworm
    timeout-minutes: 30
    env:
      # As in .ci/run, so that the later steps share its build.
      SHADERPROOF_PROFILE: dev
      CARGO_INCREMENTAL: 0
      RUSTC_WORKSPACE_WRAPPER: .ci/optimise-harness
      CARGO_PROFILE_DEV_DEBUG: false
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - name: Run the suite
        if: ${{ !cancelled() }}
        shell: bash
        run: scripts/shaderproof run --require-device lavapipe --out out | tee summary.txt
      - name: Summarise
        if: ${{ !cancelled() }}
        # Indented, it is a code block whatever it holds.
        run: tail -n 200 summary.txt | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: lavapipe
          path: out
