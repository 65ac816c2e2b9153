# Gates a pull request to a JDK. Copy it to .github/workflows/, and set the repository's variable
# DEOPTCHECK_DEB to the address of a package that CPack made on the runner's version of Linux.
name: deoptcheck
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        side: [base, new]
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ matrix.side == 'base' && github.event.pull_request.base.sha || github.sha }}
      - name: Install deoptcheck
        env:
          DEB: ${{ vars.DEOPTCHECK_DEB }}
        run: |
          curl --fail --location --output "$RUNNER_TEMP/deoptcheck.deb" "$DEB"
          sudo apt-get update
          sudo apt-get install -y "$RUNNER_TEMP/deoptcheck.deb"
      - name: Build the JDK
        # Put your own build here.
        run: bash configure --with-conf-name=gate && make images
      - name: Run the gate
        # A red gate is for compare to judge. Any other failure ends the job.
        run: |
          mkdir -p out
          deoptcheck run --vm build/gate/images/jdk --artifacts out/logs \
            --json out/results.json --junit out/junit.xml --html out/report.html || test $? -eq 1
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.side }}
          path: out

  compare:
    needs: gate
    # A skipped job would count as a passed check. Without both results, this one fails.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
      - name: Install deoptcheck
        env:
          DEB: ${{ vars.DEOPTCHECK_DEB }}
        run: |
          curl --fail --location --output "$RUNNER_TEMP/deoptcheck.deb" "$DEB"
          sudo apt-get update
          sudo apt-get install -y "$RUNNER_TEMP/deoptcheck.deb"
      - name: Compare with the base
        run: deoptcheck compare base/results.json new/results.json --markdown summary.md
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat summary.md >> "$GITHUB_STEP_SUMMARY"
