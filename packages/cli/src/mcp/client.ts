import type { Environment, ServedHooks } from "@cpr-memory/core";
import { type Fields, fields, text } from "@cpr-memory/core/kit";
import { isDisabled, PluginHost } from "@cpr-memory/core/workspace";
import { BUILT_IN_PLUGINS } from "../built-in-plugins.ts";
import { logFailure } from "../hooks/respond.ts";

/** The program at the other end. It matters only if it is an agent whose hooks call this server. */
export class Client {
  private served: Promise<ServedHooks | undefined> | undefined;

  constructor(
    private readonly dir: string,
    private readonly env: Environment,
  ) {}

  /** A client names itself in `initialize`, or from protocol 2026-07-28 on in every request. */
  hear(params: Fields): void {
    const info = params.clientInfo ?? fields(params._meta)["io.modelcontextprotocol/clientInfo"];
    if (!info || this.served) return;
    const { name, version } = fields(info);
    this.served = this.meet(text(name), text(version)).catch((error) => {
      logFailure(this.dir, "starting the MCP server", error);
      return undefined;
    });
  }

  /** The server's own, but off if the user has since turned cpr off in the client's settings. */
  async environment(): Promise<Environment> {
    const now = (await this.served)?.variables() ?? {};
    return isDisabled(now) ? { ...this.env, CPR_DISABLED: "1" } : this.env;
  }

  async answering(sessionId: string): Promise<void> {
    (await this.served)?.answering(sessionId);
  }

  async hasToolsAlready(): Promise<boolean> {
    return (await this.served)?.isSpare() ?? false;
  }

  private async meet(name: string, version: string): Promise<ServedHooks | undefined> {
    const builtIn = new PluginHost(BUILT_IN_PLUGINS);
    if (!builtIn.names("agents").includes(name)) return undefined;
    const served = await (await builtIn.get("agents", name)).hooks?.served?.(this.env);
    const found = served?.connected(version);
    if (found) void import("../hooks/way.ts").then(({ report }) => report(name, found, this.dir, this.env));
    return served;
  }
}
