import type { StorageOptions } from "@cpr-memory/core";

export type Environment = StorageOptions["env"];
export type Setting = [key: string, value: string];

/** How the user reaches hosts. Any other `GIT_` variable may come from a git hook, and point at the project's repository. */
const INHERITED =
  /^GIT_(?:SSH|SSL_|PROXY_|HTTP_|CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_)|(?:EXEC_PATH|ALLOW_PROTOCOL)$)/;

/** Most syncs run where nobody could answer a prompt, or would expect a window. */
const UNATTENDED = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS: "false",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
  // Git's messages are read to tell failures apart.
  LC_ALL: "C",
};

export function gitEnvironment(env: Environment): Environment {
  const kept = Object.entries(env).filter(([name]) => !/^GIT_/i.test(name) || INHERITED.test(name));
  return { ...Object.fromEntries(kept), ...UNATTENDED };
}

/** Settings go in variables: there no value can pass for an option, and other users do not see a token. */
export function withSettings(env: Environment, settings: Setting[]): Environment {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const added = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...env, ...Object.fromEntries(added), GIT_CONFIG_COUNT: String(first + settings.length) };
}
