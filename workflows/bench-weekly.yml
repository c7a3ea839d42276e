# Without the App: a full run and an issue, each Monday. Needs benchwarmer.yml beside it.
name: Weekly benchmark
on:
  schedule:
    - cron: 0 6 * * 1
  workflow_dispatch:
env:
  BENCH: ${{ vars.BENCHWARMER_RUNNER_PATH || 'runner' }}/bench.sh
jobs:
  plan:
    if: github.event_name == 'schedule' || github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    permissions: {contents: read}
    env: &secrets
      BENCH_API_ENDPOINT: ${{ secrets.BENCH_API_ENDPOINT }}
      BENCH_AUTH_TOKEN: ${{ secrets.BENCH_AUTH_TOKEN }}
    outputs:
      config: ${{ steps.plan.outputs.config }}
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
      mode: weekly
      trusted: ${{ 'true' }}
  issue:
    needs: measure
    if: ${{ !cancelled() && needs.measure.result == 'success' }}
    runs-on: ubuntu-latest
    permissions: {contents: read, issues: write}
    env: *secrets
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: bash "$BENCH" open-issue
        env:
          GITHUB_TOKEN: ${{ github.token }}
