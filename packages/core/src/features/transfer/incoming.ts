import type { FileRef } from "../../model/spaces.ts";

/** Text from elsewhere, and the memory file that it belongs in. */
export interface Incoming {
  /** Where it comes from, as it is shown. */
  source: string;
  file: FileRef;
  text: string;
  /** From cpr's own export: it holds no template samples, and its entries keep the ids that they have. */
  exact?: boolean;
}
