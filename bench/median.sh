# shellcheck shell=bash
# median NAME [COLUMN]: of the figures in $work/NAME, which has a line for each run.
median() {
  cut -d ' ' -f "${2:-1}" "${work:?}/$1" | sort -n |
    awk '{ sorted[NR] = $1 } END { print sorted[int(NR / 2) + 1] }'
}
