# Without the App: measures each push to the default branch. Needs benchwarmer.yml beside it.
name: Benchmark the default branch
on:
  push:
    branches: ["**"]
env:
  BENCH: ${{ vars.BENCHWARMER_RUNNER_PATH || 'runner' }}/bench.sh
jobs:
  plan:
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    permissions: {contents: read}
    env: &secrets
      BENCH_API_ENDPOINT: ${{ secrets.BENCH_API_ENDPOINT }}
      BENCH_AUTH_TOKEN: ${{ secrets.BENCH_AUTH_TOKEN }}
    outputs:
      config: ${{ steps.plan.outputs.config }}
      cache_digests: ${{ steps.plan.outputs.cache_digests }}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - id: plan
        run: bash "$BENCH" plan
      - uses: actions/upload-artifact@v7
        with: {name: runner, path: "${{ runner.temp }}/bench", overwrite: true, retention-days: 3}
  measure:
    needs: plan
    permissions: {contents: read, id-token: write}
    uses: ./.github/workflows/benchwarmer.yml
    secrets: *secrets
    with:
      repository: ${{ github.repository }}
      sha: ${{ github.sha }}
      runs_on: ${{ vars.BENCHWARMER_RUNS_ON }}
      config: ${{ needs.plan.outputs.config }}
      cache_digests: ${{ needs.plan.outputs.cache_digests }}
      trusted: ${{ 'true' }}
  # Keeps our build caches from crowding out the project's own.
  caches:
    needs: measure
    if: ${{ !cancelled() && needs.measure.result == 'success' }}
    runs-on: ubuntu-latest
    permissions: {contents: read, actions: write}
    env:
      BENCH_API_ENDPOINT: ${{ secrets.BENCH_API_ENDPOINT }}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: bash "$BENCH" trim-caches
        env:
          GITHUB_TOKEN: ${{ github.token }}
