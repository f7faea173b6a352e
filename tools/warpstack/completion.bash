# shellcheck shell=bash
# Completion for warpstack. Commands and options are read from its own help.

_warpstack() {
  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices at
  for ((at = 2; at < COMP_CWORD; at++)); do
    # The rest belongs to the program or the compiler.
    case $command:${COMP_WORDS[at]} in
    run:-- | cc:*cc* | cc:*++* | cc:*clang* | cc:*fortran*) return ;;
    esac
  done
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "$command" --help 2>&1 | sed -n 's/^  \(-[-a-zA-Z]\+\).*/\1/p')
  elif [[ $command == cc || $command == flags ]]; then
    choices=$(compgen -c -- "$word")
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}

complete -o default -F _warpstack warpstack
