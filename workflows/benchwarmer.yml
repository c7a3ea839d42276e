# Save as .github/workflows/benchwarmer.yml. The Benchwarmer App starts it.
name: Benchwarmer
run-name: Benchwarmer ${{ inputs.request }}
on:
  workflow_dispatch:
    inputs: &inputs
      request: {type: string}
      server: {type: string}
      repository: {type: string}
      sha: {type: string}
      base: {type: string}
      trusted: {type: string}
      mode: {type: string}
      runs_on: {type: string}
      config: {type: string}
      cache_digests: {type: string}
  workflow_call:
    inputs: *inputs
    secrets:
      BENCH_API_ENDPOINT:
      BENCH_AUTH_TOKEN:
env:
  BENCH_API_ENDPOINT: ${{ inputs.server }}
  BENCH_REPOSITORY: ${{ inputs.repository }}
  BENCH_SHA: ${{ inputs.sha }}
  BENCH_BASE: ${{ inputs.base }}
  BENCH_TRUSTED: ${{ inputs.trusted == 'true' }}
  BENCH_MODE: ${{ inputs.mode }}
  BENCH_CONFIG: ${{ inputs.config }}
  BENCH_CACHE_DIGESTS: ${{ inputs.cache_digests }}
  BENCH_LIBRARY_NAME: ${{ !inputs.server && vars.BENCH_LIBRARY_NAME || '' }}
jobs:
  trusted:
    if: inputs.trusted == 'true'
    runs-on: &runner ${{ fromJSON(inputs.runs_on || '["ubuntu-latest"]') }}
    timeout-minutes: &timeout ${{ fromJSON(vars.BENCHWARMER_TIMEOUT_MINUTES || '360') }}
    permissions: {contents: read}
    cache-mode: write
    steps: &measure
      - if: inputs.server
        run: &fetch curl -fsS --retry 8 --retry-all-errors --create-dirs -o "$RUNNER_TEMP/bench/bench.sh" "${BENCH_API_ENDPOINT%/}/-/runner/bench.sh"
      - if: ${{ !inputs.server }}
        uses: actions/download-artifact@v8
        with: {name: runner, path: "${{ runner.temp }}/bench"}
      - if: inputs.base
        uses: actions/checkout@v7
        with: {repository: "${{ inputs.repository }}", ref: "${{ inputs.base }}", path: project, lfs: true, persist-credentials: false}
      - uses: actions/checkout@v7
        with: {repository: "${{ inputs.repository }}", ref: "${{ inputs.sha }}", path: project, lfs: true, persist-credentials: false}
      - id: keys
        run: bash "$RUNNER_TEMP/bench/bench.sh" cache-keys
      - if: steps.keys.outputs.best
        uses: actions/cache/restore@v5
        with: {path: build.cache, key: "${{ steps.keys.outputs.best }}", restore-keys: "${{ steps.keys.outputs.all }}"}
      - id: measure
        run: cd project && bash "$RUNNER_TEMP/bench/bench.sh" measure
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with: {name: "${{ inputs.sha }}", path: "${{ runner.temp }}/result/run.tar.gz", overwrite: true, retention-days: 3}
      - if: inputs.trusted == 'true' && steps.measure.outputs.key
        uses: actions/cache/save@v5
        with: {path: build.cache, key: "${{ steps.measure.outputs.key }}"}
  # Runs a PR's code: no secrets, nothing to write to.
  untrusted:
    if: inputs.trusted != 'true'
    runs-on: *runner
    timeout-minutes: *timeout
    permissions: {contents: read}
    cache-mode: read
    steps: *measure
  # Runs none of the project's code. A lasting token stays off self-hosted runners.
  upload:
    needs: [trusted, untrusted]
    if: ${{ !cancelled() }}
    runs-on: ${{ fromJSON(inputs.server && inputs.runs_on || '["ubuntu-latest"]') }}
    permissions: {id-token: write}
    cache-mode: none
    env:
      BENCH_API_ENDPOINT: ${{ inputs.server || secrets.BENCH_API_ENDPOINT }}
      BENCH_AUTH_TOKEN: ${{ !inputs.server && secrets.BENCH_AUTH_TOKEN || '' }}
    steps:
      - uses: actions/download-artifact@v8
        with: {name: "${{ inputs.sha }}", path: "${{ runner.temp }}/result"}
      - run: *fetch
      - run: bash "$RUNNER_TEMP/bench/bench.sh" upload
