#compdef deoptcheck
# The program says what may come next. If it says nothing, zsh offers file names.
_deoptcheck() {
  local -a offers typed=("${(@)words[2,CURRENT]}")
  # The program expects --flag=value as three words, as bash gives it.
  if compset -P 1 '--*='; then typed[-1]=("${IPREFIX%=}" '=' "$PREFIX"); fi
  offers=(${(f)"$(${~words[1]} complete-words "${(@)typed}" 2>/dev/null)"})
  if ((${#offers})); then compadd -- $offers; else _files; fi
}
if [[ $funcstack[1] == _deoptcheck ]]; then _deoptcheck; else compdef _deoptcheck deoptcheck; fi
