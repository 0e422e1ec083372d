import MarkdownIt, { type Token } from "markdown-it";
import { printable } from "../../base/wording.ts";

/** Markup that is safe as it stands. Any string that is not one of these gets escaped. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | undefined | Content[];

// No links, images or HTML: memory may come from anyone. No emphasis either, which would eat `__init__` and `*.ts`.
const markdown = new MarkdownIt("zero", { breaks: true }).enable(["heading", "list", "fence", "backticks", "newline"]);

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join("");
  return content === false || content === undefined ? "" : markdown.utils.escapeHtml(printable(String(content)));
}

/** A template whose values are escaped, for text and for attributes in double quotes. */
export function html(markup: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(markup.map((part, index) => part.replace(/\n\s*/g, "\n") + markupOf(values[index])).join(""));
}

/** Memory text, with its code spans set as code. */
export function inline(text: string): Html {
  return new Html(markdown.renderInline(printable(text)));
}

/** A Markdown document, cut before each heading. The headings all rank below the page's own. */
export function sectionsOf(text: string): Html[] {
  const sections: Token[][] = [];
  for (const token of markdown.parse(printable(text), {})) {
    if (token.type.startsWith("heading_")) token.tag = "h3";
    // The language would become a class, and so could borrow the page's styles.
    if (token.type === "fence") token.info = "";
    if (sections.length === 0 || (token.type === "heading_open" && token.level === 0)) sections.push([]);
    sections.at(-1)?.push(token);
  }
  return sections.map((tokens) => new Html(markdown.renderer.render(tokens, markdown.options, {})));
}

/** One panel of the page. The filter hides each `.row` that does not match, and each `.group` that has none left. */
export function panel(id: string, title: string, remark: Content, body: Content): Html {
  return html`<section id="${id}" aria-labelledby="${id}-title">
    <header><h2 id="${id}-title">${title}</h2> <span class="quiet">${remark}</span></header>
    ${body}
    <p class="quiet no-match" hidden>Nothing here matches.</p>
  </section>`;
}
