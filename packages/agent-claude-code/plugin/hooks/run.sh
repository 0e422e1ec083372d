# The plugin does not hold cpr itself. It never runs a copy in the project's node_modules: nobody has approved that.
# Each line in hooks.json is also valid PowerShell, for Windows without Git's shell. That skips this file as a comment.
command -v cpr >/dev/null && exec cpr hook claude-code

case "$(cat)" in
  *'"hook_event_name":"SessionStart"'*)
    echo '{"systemMessage": "The cpr plugin cannot find the cpr command on PATH. Install cpr-memory globally, or disable the plugin."}'
    ;;
esac
