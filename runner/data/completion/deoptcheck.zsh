#compdef deoptcheck
# The program says what may come next. If it says nothing, zsh offers file names.
_deoptcheck() {
  local -a offers
  offers=(${(f)"$(${~words[1]} complete-words "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if ((${#offers})); then compadd -- $offers; else _files; fi
}
if [[ $funcstack[1] == _deoptcheck ]]; then _deoptcheck; else compdef _deoptcheck deoptcheck; fi
