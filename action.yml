name: Benchwarmer
description: Compares a Lean project's build cost with a base commit, in the job summary. Needs no server.
branding: {icon: activity, color: orange}
inputs:
  base:
    description: What to compare with. The default suits a pull request checked out with fetch-depth 2.
    default: HEAD^1
  fail-if-regression:
    description: Fail if a declaration or module got worse by this much, such as 5%.
    default: ""
  fail-if-total:
    description: Fail if the project's total grew by this much, such as 5%.
    default: ""
  directory:
    description: The checkout to measure.
    default: .
runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.directory }}
      run: bash "$GITHUB_ACTION_PATH/runner/bench.sh" gate
      env:
        BENCH_BASE: ${{ inputs.base }}
        BENCH_GATE: ${{ inputs.fail-if-regression }}
        BENCH_BUDGET: ${{ inputs.fail-if-total }}
        BENCH_RUNNER_URL: https://github.com/${{ github.action_repository }}/releases/download/v0.1.0
