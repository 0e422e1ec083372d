/** The page's one script. It only hides and shows what is there: no text ever passes through it into the page. */
export const FILTER: string = `
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const ROWS = ".row, .brief > .group > :not(h3, ul, ol), .brief > .group > :is(ul, ol) > li";
const box = document.getElementById("filter");
const fold = (text) => text.normalize("NFD").replace(/\\p{M}/gu, "").toLowerCase();
const rows = all(ROWS).map((row) => [row, fold(row.textContent + " " + (row.dataset.words ?? ""))]);

function apply() {
  const words = fold(box.value).split(/\\s+/).filter(Boolean);
  const active = words.length > 0;
  const isEmpty = (part) => active && all(ROWS, part).every((row) => row.hidden);
  for (const [row, text] of rows) row.hidden = !words.every((word) => text.includes(word));
  for (const group of all(".group")) group.hidden = isEmpty(group);
  for (const folded of all("details")) folded.open = active;
  for (const section of all("section")) section.querySelector(".no-match").hidden = !isEmpty(section);
  for (const mark of all(".mark")) {
    mark.classList.toggle("faded", document.getElementById("moment-" + mark.dataset.moment).hidden);
  }
  const shown = rows.filter(([row]) => !row.hidden).length;
  document.getElementById("matches").textContent = active ? shown + " of " + rows.length : "";
}

box.hidden = false;
box.addEventListener("input", apply);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === box) return;
  event.preventDefault();
  box.focus();
});
`;
