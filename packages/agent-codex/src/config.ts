import { CprError, type Fields, messageOf, readText } from "@cpr-memory/core/kit";
import { parse } from "smol-toml";

/** The settings in one of the client's config.toml files. An absent file has none. */
export function readConfig(path: string, source: string = readText(path) ?? ""): Fields {
  try {
    return parse(source.replace(/^\uFEFF/, ""), { integersAsBigInt: "asNeeded" });
  } catch (error) {
    const { line } = error as { line?: number };
    const cause = messageOf(error).split("\n", 1)[0]?.replace("Invalid TOML document: ", "");
    throw new CprError(`${path} is not valid TOML at line ${line}: ${cause}. Mend it, and run the command again.`);
  }
}
