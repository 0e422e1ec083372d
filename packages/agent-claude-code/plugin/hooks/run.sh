# The plugin does not hold cpr itself. It never runs a copy in the project's node_modules: nobody has approved that.
# Each line in hooks.json is also valid PowerShell, for Windows without Git's shell. That skips this file as a comment.

# reminders.json sends a reminder to the plugin's MCP server, which leaves this sign while it answers the session.
sign=${TMPDIR:-/tmp}/cpr-plugin-$CLAUDE_CODE_SESSION_ID
[ "$1" = standby ] && [ -O "$sign" ] && read -r pid <"$sign" && kill -0 "$pid" 2>/dev/null && exec cat >/dev/null

command -v cpr >/dev/null && exec cpr hook claude-code

case "$(cat)" in
  *'"hook_event_name":"SessionStart"'*)
    echo '{"systemMessage": "The cpr plugin cannot find the cpr command on PATH. Install cpr-memory globally, or disable the plugin."}'
    ;;
esac
