# shellcheck shell=bash
# Sourced by bench/prof-speed and bench/prof-agreement, from the project's root.
export LC_ALL=C
deoptcheck=$PWD/build/bin/deoptcheck
fixtures=$PWD/tests/fixtures/prof
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
export PERF_BUILDID_DIR=$work/build-ids
javac -d "$work/classes" "$fixtures/Spin.java"

# record NAME FLAG... -- COMMAND...: leaves perf.data and, for perf report, injected.data in
# $work/NAME. perf inject wants a jitdump where it was written, so the command runs there.
record() (
  rm -rf "${work:?}/$1"
  mkdir "$work/$1"
  cd "$work/$1" || exit
  if ! "$deoptcheck" prof record -o . --json report.json "${@:2}" >log 2>&1 ||
    ! perf --buildid-dir "$PERF_BUILDID_DIR" inject --jit -i perf.data -o injected.data >>log 2>&1; then
    cat log >&2
    exit 2
  fi
)

samples_in() {
  sed -n 's/^  "samples": \([0-9]*\),$/\1/p' "$work/$1/report.json"
}

# spin_command VM ROUNDS: sets the array `spin`.
# shellcheck disable=SC2034
spin_command() {
  case $1 in
    java) spin=(java -cp "$work/classes" Spin "$2") ;;
    node) spin=(node --no-turbo-inlining "$fixtures/spin.js" "$2") ;;
  esac
}
