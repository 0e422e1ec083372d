import { counted, digits } from "../../base/wording.ts";
import type { LoadTier } from "../../model/tokens/report.ts";
import type { FileCost, ReportContents } from "./contents.ts";
import { type Html, html, panel } from "./html.ts";

const TIERS: Record<LoadTier, [name: string, meaning: string]> = {
  start: ["Instructions", "loaded at every start"],
  "on-demand": ["Further instructions", "loaded on demand"],
  L1: ["L1", "always in the brief"],
  L2: ["L2", "loaded on demand"],
  L3: ["L3", "reached by search"],
  other: ["Other", "named by a budget"],
};

function row({ path, tokens, limit }: FileCost, tier: string): Html {
  const over = limit !== undefined && limit.used > limit.of;
  const width = limit && `${Math.min(100, (limit.used / limit.of) * 100).toFixed(1)}%`;
  const use = limit && `${digits(limit.used)} of ${digits(limit.of)} ${limit.unit}${over ? ", over" : ""}`;
  return html`<tr class="row${over && " over"}" data-words="${tier}">
    <td>${path}</td> <td class="number">${digits(tokens)}</td>
    <td class="gauge">${limit && html`<svg height="6" aria-hidden="true"><rect width="${width}" height="6" rx="3"/></svg>`}</td>
    <td class="number quiet">${use}</td>
  </tr>`;
}

export function tokenPanel({ brief, tiers, encoding }: ReportContents): Html {
  const limit = { used: brief.tokens, of: brief.budget, unit: "tokens" } as const;
  const groups = tiers.map(({ tier, tokens, count, files }) => {
    const [name, meaning] = TIERS[tier];
    return html`<tbody class="group">
      <tr class="${files.length === 0 ? "row" : "head"}"><th scope="rowgroup">${name} <span class="quiet">${meaning}</span></th>
      <th class="number">${digits(tokens)}</th> <td class="gauge"></td> <td class="number quiet">${counted(count, "file")}</td></tr>
      ${files.map((file) => row(file, name))}
    </tbody>`;
  });
  const first = html`<tbody class="group">${row({ path: "The brief", tokens: brief.tokens, limit }, "")}</tbody>`;
  return panel("tokens", "Tokens", `by tier, counted with ${encoding}`, html`<table>${first}${groups}</table>`);
}
