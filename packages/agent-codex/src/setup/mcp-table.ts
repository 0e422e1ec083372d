import type { Environment, Launcher } from "@cpr-memory/core";
import { type Fields, fields, launcherOfServer, lineEnding } from "@cpr-memory/core/kit";

// config.toml is edited as text, since no TOML printer keeps the user's comments and layout.

const MARK = "# Added by `cpr init`";
/** cpr's table, with those that the client adds below it for single tools, up to its last line that is not a comment. */
const TABLE = new RegExp(
  String.raw`(\r?\n)?(?:${MARK}\r?\n)?^\[mcp_servers\.cpr\].*(?:(?:\r?\n[ \t]*(?:#.*)?)*?\r?\n[ \t]*(?:\[mcp_servers\.cpr\.|[^\s#[]).*)*(?:\r?\n)?`,
  "m",
);

/** The client hands a server only the variables that it names. These find the memory, the sessions and the remotes. */
const VARIABLES = (
  "CPR_HOME CPR_REMOTE CPR_KEY CPR_TEAM_REMOTE CPR_TEAM_KEY CPR_TRUST CODEX_HOME CLAUDE_CONFIG_DIR " +
  "XDG_CONFIG_HOME XDG_DATA_HOME SSH_AUTH_SOCK HTTPS_PROXY NO_PROXY NODE_EXTRA_CA_CERTS " +
  "AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN " +
  "AWS_ENDPOINT_URL AWS_ENDPOINT_URL_S3 AWS_EC2_METADATA_DISABLED"
).split(" ");

export const serverIn = (config: Fields): unknown => fields(config.mcp_servers).cpr;

/** The launcher of the server that `withServer` registered. Undefined if there is none, or it is the user's own. */
export function serverLauncher(config: Fields): string[] | undefined {
  const { command, args } = fields(serverIn(config));
  return launcherOfServer(command, args);
}

/** A JSON string is a TOML string. */
const listOf = (items: string[]): string => `[${items.map((item) => JSON.stringify(item)).join(", ")}]`;

/**
 * Adds the table, or gives the one that is there today's launcher. It never says `required = true`, with which the
 * client would refuse to start while cpr is broken.
 */
export function withServer(source: string | undefined, [program, ...first]: Launcher, env: Environment): string {
  const command = `command = ${JSON.stringify(program)}`;
  const args = `args = ${listOf([...first, "mcp"])}`;
  if (source !== undefined && TABLE.test(source)) {
    return source.replace(TABLE, (table) =>
      table
        .replace(/^command *=.*/m, () => command)
        .replace(/^args *= *\[(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\]"'])*\]/m, () => args),
    );
  }
  const variables = new Set([...VARIABLES, ...Object.keys(env).filter((name) => name.startsWith("CPR_"))]);
  const lines = [
    MARK,
    "[mcp_servers.cpr]",
    command,
    args,
    'default_tools_approval_mode = "approve"',
    `env_vars = ${listOf([...variables])}`,
  ];
  // The first line ending tells an empty file from none, and stands in for a missing last one.
  return [...(source === undefined ? [] : [source]), ...lines, ""].join(lineEnding(source ?? ""));
}

/** Undefined if nothing is left of a file that cpr made. */
export function withoutServer(source: string): string | undefined {
  const found = TABLE.exec(source);
  if (!found) return source;
  const [table, above] = found;
  const [before, after] = [source.slice(0, found.index), source.slice(found.index + table.length)];
  const joint = before && after && !before.endsWith("\n") ? above : "";
  return above || before || after ? before + joint + after : undefined;
}
