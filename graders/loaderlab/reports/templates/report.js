const FIRST_ROWS = 100;
const body = document.querySelector("#students tbody");
const headings = [...document.querySelectorAll("#students th")];
const [search, count, all] = ["#search", "#count", "#all"].map(id => document.querySelector(id));
const collator = new Intl.Collator(undefined, {numeric: true, sensitivity: "base"});
const fold = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const score = text => Number.isNaN(parseFloat(text)) ? -1 : parseFloat(text);
const rows = [...body.rows].map(row => ({row, who: fold(`${row.cells[0].textContent} ${row.cells[1].textContent}`)}));
const state = () => new URLSearchParams(location.search);
let order = "";

function sort(name, sign) {
  const column = headings.findIndex(heading => heading.textContent === name);
  if (column < 0 || order === `${sign} ${name}`) return;
  order = `${sign} ${name}`;
  headings.forEach(heading => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = column > 1 ? (a, b) => score(a) - score(b) : collator.compare;
  rows.forEach(each => each.key = each.row.cells[column].textContent);
  rows.sort((a, b) => sign * compare(a.key, b.key) || collator.compare(a.who, b.who));
  body.append(...rows.map(each => each.row));
}

// The address holds all of the table's state, so that Back and a pasted link keep it.
function show() {
  const now = state(), words = fold(now.get("find") ?? "").split(/\s+/);
  search.value = now.get("find") ?? "";
  sort(now.get("sort"), now.has("down") ? -1 : 1);
  let found = 0;
  for (const {row, who} of rows) {
    row.hidden = !words.every(word => who.includes(word));
    row.classList.toggle("beyond", !row.hidden && ++found > FIRST_ROWS && !now.has("all"));
  }
  all.hidden = found <= FIRST_ROWS || now.has("all");
  count.textContent = `${all.hidden ? found : FIRST_ROWS} of ${rows.length} students are shown.`;
}

function change(values) {
  const next = state();
  for (const [name, value] of Object.entries(values)) value ? next.set(name, value) : next.delete(name);
  history.replaceState(null, "", `?${next}#grades`);
  show();
}

search.addEventListener("input", () => change({find: search.value}));
all.addEventListener("click", () => change({all: "1"}));
for (const heading of headings) {
  const down = () => heading.ariaSort === "ascending" && "1";
  heading.addEventListener("click", () => change({sort: heading.textContent, down: down()}));
}
addEventListener("pageshow", show);
addEventListener("popstate", show);
show();
