# Written by harness init. Follows up on harness's pull requests: review commands, graduation and auto-merge.
# It checks out the default branch only, and runs none of the repository's code.
name: harness

on:
  schedule:
    - cron: "23 * * * *"
  workflow_dispatch:
  issue_comment:
    types: [created]
  pull_request:
    types: [labeled]
  pull_request_review:
    types: [submitted]
  pull_request_review_comment:
    types: [created]
  check_suite:
    types: [completed]
[[- if .Checks]]
  workflow_run:
    types: [completed]
    workflows:
[[- range .Checks]]
      - [[quote .]]
[[- end]]
[[- end]]

permissions: {}

jobs:
  sync:
    name: [[.Job]]
    # A run starts for a command, for a review or label on harness's own pull request, and for checks that pass on its branch.
    if: >-
      github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
      || (github.event.issue.pull_request && contains(github.event.comment.body, '/harness'))
      || (github.event.pull_request.head.repo.full_name == github.repository
      && contains(github.event.pull_request.body, 'harness:v'))
      || (github.event.check_suite.conclusion == 'success' && startsWith(github.event.check_suite.head_branch, '[[.Prefix]]'))
      || (github.event.workflow_run.conclusion == 'success' && startsWith(github.event.workflow_run.head_branch, '[[.Prefix]]'))
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency: harness-sync
    permissions:
      contents: write # rebuild, merge and delete its branches
      pull-requests: write # edit, answer and open pull requests
      checks: read
      statuses: read
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
          persist-credentials: false
[[- if .IsArchive]]
      - name: Install harness
        working-directory: ${{ runner.temp }}
        env:
          SOURCE: [[quote .Source]]
        run: |
          curl --fail --silent --show-error --location --output harness.tar.gz "$SOURCE"
          tar -xzf harness.tar.gz harness
[[- else]]
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - name: Install harness
        working-directory: ${{ runner.temp }}
        env:
          SOURCE: [[quote .Source]]
          REF: [[quote .Ref]]
        run: |
          git init --quiet harness-source
          git -C harness-source fetch --quiet --depth=1 "$SOURCE" "$REF"
          git -C harness-source checkout --quiet FETCH_HEAD
          go build -C harness-source -o "$RUNNER_TEMP/harness" ./cmd/harness
[[- end]]
      - name: Sync
        env:
          # CI does not start on a push made with the default token; docs/autonomy.md in harness explains the secret.
          GH_TOKEN: ${{ secrets.HARNESS_TOKEN || github.token }}
        run: |
          export GH_HOST="${GITHUB_SERVER_URL#https://}" GH_ENTERPRISE_TOKEN="$GH_TOKEN"
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          "$RUNNER_TEMP/harness" sync
