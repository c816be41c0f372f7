# shellcheck shell=bash
# Completes smemlint's options and their values from its own --help, and anything else as a file.

_smemlint() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} choices
  [[ $word == = ]] && word=
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
  case $option in
    --explain | --checks) choices=$("$1" --config=none --list-checks | cut -d' ' -f1) ;;
    --*) choices=$("$1" --help | awk -v option="$option=<value>" '
      $1 ~ /^-/ { inside = $1 == option }
      inside && $1 ~ /^=/ { print substr($1, 2) }') ;;
  esac
  if [[ -z $choices && $word == -* ]]; then choices=$("$1" --help | grep -oE '^  --?[a-z-]+'); fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _smemlint smemlint
