# A nightly campaign in four shards. It expects deoptcheck on the runner's PATH.
name: fuzz
on:
  schedule:
    - cron: "17 2 * * *"
jobs:
  shard:
    runs-on: self-hosted
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - run: rm -rf fuzz
      - run: >
          deoptcheck fuzz --vm "$JAVA_HOME" --seed ${{ github.run_number }} --time 1200
          --shard ${{ matrix.shard }}/4
          --out fuzz/${{ matrix.shard }} --json fuzz/${{ matrix.shard }}.json
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: fuzz-${{ matrix.shard }}
          path: fuzz
  merge:
    needs: shard
    if: always()
    runs-on: self-hosted
    steps:
      - run: rm -rf fuzz
      - uses: actions/download-artifact@v4
        with:
          pattern: fuzz-*
          merge-multiple: true
          path: fuzz
      - run: deoptcheck merge fuzz/*.json --json campaign.json
