# Copy this to .github/workflows/recurve.yml. It judges each pull request by the contract of its base.
name: recurve

on: pull_request

permissions:
  contents: read
  security-events: write # for the SARIF upload

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the base must be in the clone
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: stable

      - name: Install recurve and its sandbox
        run: |
          go install github.com/recurve-go/recurve/cmd/recurve@latest
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - name: Verify
        run: >
          recurve verify --base "origin/$GITHUB_BASE_REF"
          --summary "$GITHUB_STEP_SUMMARY"
          --junit "$RUNNER_TEMP/recurve.xml"
          --sarif "$RUNNER_TEMP/recurve.sarif"

      - name: Keep the JUnit report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: recurve-junit
          path: ${{ runner.temp }}/recurve.xml

      - name: Annotate the pull request
        if: ${{ !cancelled() }}
        continue-on-error: true # not every repository has code scanning
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/recurve.sarif
          category: recurve
