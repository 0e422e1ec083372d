import { CprError } from "../../base/errors.ts";

/** Settings that cannot be used. The message is for a person, and may quote the file. */
export class SettingsError extends CprError {
  constructor(
    message: string,
    /** The same in cpr's words alone, for a model: nobody has approved what the file says. */
    readonly unquoted: string,
  ) {
    super(message);
  }
}
