# shellcheck shell=bash
# Completion for batchscope. Commands, options and charts come from the program, so they cannot go stale.

_batchscope() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local program=${COMP_WORDS[0]} commands command='' word choices=''
    commands=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ -z $command && $'\n'$commands$'\n' == *$'\n'$word$'\n'* ]] && command=$word
    done

    case $previous in
    --context | credential | forget | use) choices=$("$program" contexts list -o json 2>/dev/null | sed -n 's/^ *"name": "\(.*\)",\?$/\1/p') ;;
    -o | --output) choices=$'table\njson\ncsv' ;;
    --by) choices=$'team\nframework\nqueue\ncontext' ;;
    --format) choices=$'png\nsvg\ncsv' ;;
    --theme) choices=$'light\ndark' ;;
    contexts) choices=$'list\nimport\nuse\nforget\nexport' ;;
    export) [[ $command == export ]] && choices=$'all\ndigest\n'$("$program" export --list) ;;
    *)
        if [[ $current == -* ]]; then
            choices=$("$program" ${command:+"$command"} --help | sed -n '/^Options:/,$s/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
        elif [[ -z $command && $previous != --kubeconfig ]]; then
            choices=$commands
        fi
        ;;
    esac

    # Not through compgen -W, which would expand what a context's name holds.
    COMPREPLY=()
    while IFS= read -r word; do
        [[ -n $word && $word == "$current"* ]] && COMPREPLY+=("$(printf %q "$word")")
    done <<<"$choices"
    return 0
}
complete -o default -F _batchscope batchscope
