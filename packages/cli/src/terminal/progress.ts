import type { OnProgress } from "@cpr-memory/core/kit";

/** Runs `work` under a progress bar on stderr, if that is a terminal. The bar appears at the first report. */
export async function withProgress<T>(label: string, work: (onProgress: OnProgress) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work(() => {});
  const { progress } = await import("@clack/prompts");
  const bar = progress({ max: 100, output: process.stderr });
  let shown: number | undefined;
  try {
    return await work((done, total) => {
      if (shown === undefined) bar.start(label);
      const percent = Math.floor((100 * done) / Math.max(total, 1));
      bar.advance(Math.max(0, percent - (shown ?? 0)), `${label} ${done}/${total}`);
      shown = Math.max(shown ?? 0, percent);
    });
  } finally {
    if (shown !== undefined) bar.clear();
  }
}
