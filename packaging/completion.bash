# shellcheck shell=bash
# Completion for batchscope. Commands, options, their choices and charts are read from the program's own output.

# Prints the values that the help text $2 offers for the option $1. The usage line gives them as "-o table|json",
# or the option's description begins with them, as in "light or dark."
_batchscope_values() {
    local option=${1/#--output/-o} help=$2
    local in_usage="[[ ]$option ([a-z]+(\|[a-z]+)*)[] ]"
    local in_description=" $option [A-Z]+ +(([a-z-]+, )*[a-z-]+ or [a-z-]+)[;.]"
    if [[ $help =~ $in_description ]]; then
        local list=${BASH_REMATCH[1]/ or /, }
        printf '%s\n' "${list//, /$'\n'}"
    elif [[ ${help%%$'\n\n'*} =~ $in_usage ]]; then
        printf '%s\n' "${BASH_REMATCH[1]//|/$'\n'}"
    fi
}

# Succeeds if the help text $2 shows a value after the option $1.
_batchscope_takes_value() {
    [[ $1 == -* && $2 =~ \ \ (-.,\ )?"$1"(,\ --[a-z-]+)?\ [A-Z] ]]
}

_batchscope_contexts() {
    "$1" contexts list -o json 2>/dev/null | sed -n 's/^ *"name": "\(.*\)",\?$/\1/p'
}

_batchscope() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local program=${COMP_WORDS[0]} help commands command='' arguments=() i word choices=''
    help=$("$program" --help)
    commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' <<<"$help")
    for ((i = 1; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ $word == -* ]] || _batchscope_takes_value "${COMP_WORDS[i - 1]}" "$help"; then
            continue
        elif [[ -n $command ]]; then
            arguments+=("$word")
        elif [[ $'\n'$commands$'\n' == *$'\n'"$word"$'\n'* ]]; then
            command=$word
            help=$("$program" "$command" --help)
        fi
    done

    if [[ $previous == --context ]]; then
        choices=$(_batchscope_contexts "$program")
    elif _batchscope_takes_value "$previous" "$help"; then
        choices=$(_batchscope_values "$previous" "$help")
    elif [[ $current == -* ]]; then
        choices=$(sed -n '/^Options:/,$s/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
    else
        case "$command ${arguments[*]}" in
        ' ') choices=$commands ;;
        'export ') choices=$'all\ndigest\n'$("$program" export --list 2>/dev/null) ;;
        'contexts ') choices=$(grep -oE '(contexts|\|) [a-z]+' <<<"${help%%$'\n\n'*}" | cut -d' ' -f2 | sort -u) ;;
        'credential ' | 'contexts use' | 'contexts forget' | 'contexts export'*)
            choices=$(_batchscope_contexts "$program")
            ;;
        esac
    fi

    # Not through compgen -W, which would expand what a context's name holds.
    COMPREPLY=()
    while IFS= read -r word; do
        [[ -n $word && $word == "$current"* ]] && COMPREPLY+=("$(printf %q "$word")")
    done <<<"$choices"
    return 0
}
complete -o default -F _batchscope batchscope
