name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    outputs:
      matrix: ${{ steps.matrix.outputs.matrix }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          downloads: none
      - id: matrix
        run: |
          kuberepro doctor --matrix > matrix.json
          echo "matrix=$(tr -d '\n' < matrix.json)" >> "$GITHUB_OUTPUT"

  # Every other job needs the same tools, so they are cached once. A job downloads its own Kubernetes version itself.
  tools:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          save: "true"
      - run: kuberepro cache prefetch --k8s latest --pull

  run:
    name: ${{ matrix.k8s }} ${{ matrix.backend }}
    needs: [plan, tools]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}  # without the cache it is only slower
    runs-on: ubuntu-24.04
    timeout-minutes: 100
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    env:
      K8S: ${{ matrix.k8s }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - if: matrix.backend == 'local'
        name: Let this runner run pods  # it has containerd already
        run: |
          sudo apt-get update
          sudo apt-get install -y iptables conntrack busybox-static uidmap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          kuberepro doctor --json > doctor.json
          jq -e '.backends[0].lacks_for_pods == null' doctor.json
      - if: matrix.backend == 'local'
        run: kuberepro cache prefetch --k8s "$K8S" --pull
      - if: matrix.backend == 'local'
        run: tox -e "k8s-$K8S" -- --kuberepro-pull
        timeout-minutes: 80
      - if: matrix.backend == 'kind'
        run: tox -e "k8s-$K8S-kind"
        timeout-minutes: 80
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: results-${{ matrix.backend }}-${{ matrix.k8s }}
          path: |
            reports/runs
            !reports/runs/*/allure-results
          if-no-files-found: error
          overwrite: true
          retention-days: 3

  crc:
    if: vars.CRC_ENABLED == 'true'
    runs-on: [self-hosted, linux, crc]
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: tox -e crc
        timeout-minutes: 160
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: results-crc
          path: |
            reports/runs
            !reports/runs/*/allure-results
          if-no-files-found: error
          overwrite: true
          retention-days: 3

  report:
    needs: [run, crc]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      actions: read
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          downloads: report
          save: "true"
      - uses: actions/download-artifact@v7
        with:
          pattern: results-*
          path: reports/runs
          merge-multiple: true
      # An error here fails the job. Taking it for a first night would let a regression become the baseline unseen.
      - id: previous
        name: Fetch the last night that made a report
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          nights=$(gh run list --workflow nightly.yml --branch "$GITHUB_REF_NAME" --status completed --json databaseId --jq '.[].databaseId')
          for night in $nights; do
            kept=$(gh api "repos/$GITHUB_REPOSITORY/actions/runs/$night/artifacts?name=report" --jq '.artifacts[] | select(.expired | not) | .id')
            if [ -n "$kept" ]; then
              exec gh run download "$night" --name report --dir previous
            fi
          done
      - id: compare
        name: Merge, and compare with the last night
        run: |
          if [ -d previous ]; then
            kuberepro report --since previous
          else
            echo "No earlier night has a report, so nothing was compared." >> "$GITHUB_STEP_SUMMARY"
            kuberepro report
          fi
      - id: publish
        if: ${{ !cancelled() && hashFiles('reports/report.json') != '' }}
        uses: actions/upload-artifact@v6
        with:
          name: report
          path: reports
          overwrite: true
          retention-days: 30
      - name: Write the summary
        if: ${{ !cancelled() && hashFiles('reports/report.md') != '' }}
        env:
          PAGES: ${{ steps.publish.outputs.artifact-url }}
        run: |
          printf '[Download the grid and the Allure report](%s)\n\n' "$PAGES" | cat - reports/report.md >> "$GITHUB_STEP_SUMMARY"
