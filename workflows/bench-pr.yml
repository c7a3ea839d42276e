# Without the App: answers `!bench` on a pull request. Needs benchwarmer.yml beside it.
name: Benchmark a pull request
on:
  issue_comment:
    types: [created]
env:
  BENCH: ${{ vars.BENCHWARMER_RUNNER_PATH || 'runner' }}/bench.sh
  BENCH_WORKFLOW_VERSION: "2"
jobs:
  plan:
    if: github.event.issue.pull_request && github.event.comment.user.type != 'Bot' && (contains(github.event.comment.body, '!bench') || contains(github.event.comment.body, '! bench'))
    runs-on: ubuntu-latest
    # It cancels the runs of earlier requests.
    permissions: {contents: read, issues: write, pull-requests: write, actions: write}
    env: &secrets
      BENCH_API_ENDPOINT: ${{ secrets.BENCH_API_ENDPOINT }}
      BENCH_AUTH_TOKEN: ${{ secrets.BENCH_AUTH_TOKEN }}
    outputs:
      comment: ${{ steps.plan.outputs.comment }}
      head: ${{ steps.plan.outputs.head }}
      base: ${{ steps.plan.outputs.base }}
      fork: ${{ steps.plan.outputs.fork }}
      mode: ${{ steps.plan.outputs.mode }}
      measure_base: ${{ steps.plan.outputs.measure_base }}
      base_trusted: ${{ steps.plan.outputs.base_trusted }}
      base_fork: ${{ steps.plan.outputs.base_fork }}
      config: ${{ steps.plan.outputs.config }}
      cache_digests: ${{ steps.plan.outputs.cache_digests }}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - id: plan
        run: bash "$BENCH" plan-pr
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - if: steps.plan.outputs.head
        uses: actions/upload-artifact@v7
        with: {name: runner, path: "${{ runner.temp }}/bench", overwrite: true, retention-days: 3}
  # The base is uploaded before the PR's code starts, which could replace its artifact.
  base:
    needs: plan
    if: needs.plan.outputs.measure_base
    permissions: {contents: read, id-token: write}
    uses: ./.github/workflows/benchwarmer.yml
    secrets: *secrets
    with:
      repository: ${{ github.repository }}
      sha: ${{ needs.plan.outputs.base }}
      trusted: ${{ needs.plan.outputs.base_trusted }}
      runs_on: ${{ !needs.plan.outputs.base_fork && vars.BENCHWARMER_RUNS_ON || '' }}
      config: ${{ needs.plan.outputs.config }}
      cache_digests: ${{ needs.plan.outputs.cache_digests }}
  head:
    needs: [plan, base]
    if: ${{ !cancelled() && needs.plan.result == 'success' && needs.plan.outputs.head }}
    permissions: {contents: read, id-token: write}
    uses: ./.github/workflows/benchwarmer.yml
    secrets: *secrets
    with:
      repository: ${{ github.repository }}
      sha: ${{ needs.plan.outputs.head }}
      base: ${{ needs.plan.outputs.base }}
      mode: ${{ needs.plan.outputs.mode }}
      runs_on: ${{ needs.plan.outputs.fork == 'false' && vars.BENCHWARMER_RUNS_ON || '' }}
      config: ${{ needs.plan.outputs.config }}
      cache_digests: ${{ needs.plan.outputs.cache_digests }}
  reply:
    needs: [plan, head]
    if: always() && needs.plan.outputs.comment
    runs-on: ubuntu-latest
    permissions: {contents: read, issues: write, pull-requests: write, checks: write}
    env: *secrets
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - run: bash "$BENCH" reply
        env:
          GITHUB_TOKEN: ${{ github.token }}
          BENCH_COMMENT: ${{ needs.plan.outputs.comment }}
          BENCH_SHA: ${{ needs.plan.outputs.head }}
          BENCH_BASE: ${{ needs.plan.outputs.base }}
          BENCH_RESULT: ${{ needs.head.result }}
