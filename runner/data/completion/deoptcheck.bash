# shellcheck shell=bash
# The program says what may come next. If it says nothing, bash offers file names.
_deoptcheck() {
  mapfile -t COMPREPLY < <("$1" complete-words "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _deoptcheck deoptcheck
