# An engine that runs the shell code in $1 on tick 100, and the code in $2 before it starts.
eval "$2"
while IFS= read -r line; do
    case $line in
    '{"op":"hello"'*)
        printf '%s\n' "{\"ok\":{\"protocol\":${version:-1},\"engine\":\"mock\",\"revision\":4,\"content\":${content:-false},\"can\":[${can:-}],\"inputs\":{\"go\":[],\"say\":[\"value\"],\"move\":[\"x\",\"to\"]}}}" ;;
    '{"op":"start"'*)
        start=$line
        echo '{"ok":null}' ;;
    '{"op":"input"'*)
        printf '{"kind":"effect","subject":"heard","values":%s\n{"ok":true}\n' "${line#*\"values\":}" ;;
    '{"op":"step"'*)
        tick=${line#*\"tick\":} tick=${tick%%,*} ticks=${line##*:} ticks=${ticks%?}
        eval "${on_every_step:-}"
        [ "$tick" -le 100 ] && [ $((tick + ticks)) -gt 100 ] && eval "$1"
        echo '{"ok":true}' ;;
    '{"op":"flush"}') ;;
    *) exit 9 ;;
    esac
done
