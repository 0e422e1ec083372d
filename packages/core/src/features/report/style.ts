export const STYLE: string = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --panel: #fff; --text: #1b2029; --quiet: #5d6675; --rule: #e3e6eb; --wash: #eff1f5;
  --accent: #2457c5; --good: #17703f; --warn: #945800; --bad: #b92a2a;
  --p0: #2f66d8; --p1: #c96410; --p2: #12876f; --p3: #9147cf; --p4: #c93d7b; --p5: #6f7d12;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1217; --panel: #171b22; --text: #e2e6ed; --quiet: #98a2b3; --rule: #292f3a; --wash: #212732;
    --accent: #86aeff; --good: #6bd096; --warn: #e9b559; --bad: #ff8d87;
    --p0: #79a4ff; --p1: #f2a25a; --p2: #4fcfb2; --p3: #c492f5; --p4: #f585b6; --p5: #bccb5c;
  }
}
* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
html { scroll-padding-top: 72px; }
body {
  background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 14px/1.5 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
}
code, pre { font: 12.5px/1.5 ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace; }
code { background: var(--wash); border-radius: 4px; padding: 1px 4px; }
pre { background: var(--wash); border-radius: 6px; padding: 6px 10px; white-space: pre-wrap; }
pre code { padding: 0; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
.quiet, .by { color: var(--quiet); font-size: 12.5px; font-weight: 400; }

.top { position: sticky; top: 0; z-index: 1; background: var(--panel); border-bottom: 1px solid var(--rule); }
.top > div, main, footer { max-width: 1320px; margin: 0 auto; padding: 10px 20px; }
.top > div { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 12px; }
h1 { font-size: 18px; letter-spacing: -0.01em; }
h1 span { color: var(--quiet); font-weight: 400; }
#matches { margin-left: auto; }
#filter {
  flex: 0 1 300px; min-width: 0; padding: 6px 12px; font: inherit; color: inherit;
  background: var(--page); border: 1px solid var(--rule); border-radius: 8px;
}

main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 14px; padding-top: 16px; }
nav { grid-column: 1 / -1; display: grid; grid-template-columns: repeat(auto-fit, minmax(104px, 1fr)); gap: 14px; }
nav a, section { background: var(--panel); border: 1px solid var(--rule); border-radius: 10px; padding: 12px 16px; }
nav a { color: var(--quiet); font-size: 12.5px; text-decoration: none; }
nav a:hover { border-color: var(--accent); }
nav b { display: block; color: var(--text); font-size: 24px; line-height: 1.25; font-weight: 600; }
nav .over b { color: var(--bad); }
.column { display: flex; flex-direction: column; gap: 14px; }
section > header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 10px; margin-bottom: 6px; }
section > p { margin-top: 6px; }
h2 { font-size: 15px; }
h3 { color: var(--quiet); font-size: 11.5px; letter-spacing: 0.04em; text-transform: uppercase; margin: 10px 0 2px; }

.rows { list-style: none; padding: 0; }
.rows > li { padding: 6px 0; }
.rows > li:not([hidden]) ~ li { border-top: 1px solid var(--rule); }
.line { display: flex; align-items: baseline; gap: 0 8px; }
.title { flex: 1; font-weight: 500; }
.by { margin-left: auto; max-width: 45%; text-align: right; }
.detail { color: var(--quiet); font-size: 13px; }
.detail > span { display: inline-block; font-weight: 600; margin-right: 2px; }
.detail > span::first-letter { text-transform: uppercase; }
.tag {
  flex: none; padding: 1px 8px; border-radius: 99px; font-size: 11.5px; font-weight: 600; white-space: nowrap;
  color: var(--quiet); background: color-mix(in srgb, currentColor 12%, transparent);
}
#tasks .tag { width: 82px; padding-inline: 0; text-align: center; }
#tasks .detail { margin-left: 90px; }
.tag.in-progress { color: var(--accent); }
.tag.blocked { color: var(--bad); }
.tag.done { color: var(--good); }
.tag.private { color: var(--warn); }
summary { color: var(--quiet); font-size: 12.5px; cursor: pointer; padding-top: 6px; }
.version { margin-top: 6px; border-left: 3px solid var(--warn); }

.brief :is(ul, ol) { padding-left: 18px; }
.brief li::marker { color: var(--quiet); }
.brief :is(p, pre) { margin: 3px 0; }

.chart { display: grid; grid-template-columns: fit-content(35%) minmax(0, 1fr); column-gap: 14px; align-items: center; }
.chart svg { width: 100%; overflow: visible; }
.lane { font-size: 12.5px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }
.axis { grid-column: 2; display: flex; justify-content: space-between; }
.tick { stroke: var(--rule); }
circle.mark { fill: currentColor; stroke: var(--panel); stroke-width: 1.5; }
line.mark { stroke: currentColor; stroke-width: 2; stroke-linecap: round; }
.faded { opacity: 0.15; }
.dot { flex: none; display: inline-block; width: 9px; height: 9px; border-radius: 50%; background: currentColor; }
.dot.compaction { width: 3px; height: 11px; margin: 0 3px; border-radius: 1px; }
header .dot.compaction { margin-left: 10px; }
${[0, 1, 2, 3, 4, 5].map((index) => `.person-${index} { color: var(--p${index}); }`).join("\n")}
.scroll { max-height: 292px; overflow-y: auto; margin-top: 6px; padding-right: 8px; border-top: 1px solid var(--rule); }
time { flex: none; width: 34px; font-variant-numeric: tabular-nums; white-space: nowrap; }
#timeline .detail { margin-left: 59px; }

table { width: 100%; border-collapse: collapse; font-size: 13px; }
tbody:not([hidden]) ~ tbody { border-top: 1px solid var(--rule); }
th, td { padding: 3px 0 3px 10px; text-align: left; }
tr > th:first-child { padding-left: 0; }
tbody:first-child td:first-child { padding-left: 0; font-weight: 700; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.gauge { width: 20%; }
.gauge svg { display: block; width: 100%; background: var(--rule); border-radius: 3px; fill: var(--accent); }
tr.over .number { color: var(--bad); }
tr.over svg { fill: var(--bad); }

@media (max-width: 900px) { main { grid-template-columns: minmax(0, 1fr); } }
@media (max-width: 560px) {
  html { scroll-padding-top: 110px; }
  .top > div, main, footer { padding-inline: 10px; }
  #filter { flex-basis: 100%; }
  nav { gap: 8px; }
  nav a, section { padding-inline: 12px; }
  .line { flex-wrap: wrap; }
  .by { flex-basis: 100%; max-width: none; text-align: left; }
  #tasks .by { padding-left: 90px; }
  #timeline .by { padding-left: 59px; }
  .gauge { display: none; }
}
@media print {
  .top { position: static; }
  #filter { display: none; }
  .scroll { max-height: none; }
}
`;
