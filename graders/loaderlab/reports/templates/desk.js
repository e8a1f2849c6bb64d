const one = selector => document.querySelector(selector);
const form = one("form"), marker = one("#marker"), problem = one("#problem"), preview = one("#preview");
const rows = [...form.querySelectorAll("[data-row]")].map(box => ({...JSON.parse(box.dataset.row), fields: [...box.elements]}));
const isEdited = row => row.fields.some(field => field.value !== field.defaultValue.replace(/\n/g, field.type === "text" ? "" : "\n"));
let isBusy = false, isLeaving = false;

function changeOf(row) {
  // A field of one line cannot hold the line breaks of a comment, so an untouched one is sent as it was.
  const typed = row.fields.map(f => [f.name, isEdited({fields: [f]}) ? f.value : f.defaultValue]);
  const cells = {...row.fixed, ...Object.fromEntries(typed)};
  return {sheet: row.sheet, old: row.old ?? cells, was: row.was, new: cells};
}

async function send(body, from = []) {
  if (isBusy) return null;
  isBusy = true;
  problem.textContent = "";
  try {
    const headers = {"Content-Type": "application/json"};
    const reply = await fetch("save", {method: "POST", headers, body: JSON.stringify({by: marker.value, ...body})});
    const answer = await reply.json();
    if (reply.ok) return answer;
    problem.textContent = `Not saved. ${answer.error}`;
    if (from[answer.number]) from[answer.number].was = answer.now;  // they have now seen the other's mark
  } catch {
    problem.textContent = "Not saved, as the server gave no answer. Copy your text, and see whether `loaderlab review` still runs.";
  } finally {
    isBusy = false;
  }
  problem.scrollIntoView({block: "nearest"});
  return null;
}

function leave(message, undo, address) {
  sessionStorage.last = JSON.stringify({message, undo});
  isLeaving = true;
  address ? location.assign(address) : location.reload();
}

async function save({onward = false, isPreview = false} = {}) {
  const changed = rows.filter(row => row.again || isEdited(row));
  const address = onward && (one("#unmarked") ?? one("#following")).href;
  if (!changed.length) return address ? location.assign(address) : (problem.textContent = "Nothing has been changed.");
  const looked = JSON.parse(form.dataset.looked ?? "null");
  const answer = await send({changes: changed.map(changeOf), looked, preview: isPreview}, changed);
  if (answer && isPreview) showPreview(answer.moved);
  else if (answer) leave(`Saved for ${document.title}.`, answer.undo, address);
}

function showPreview(moved) {
  const lines = moved.map(each => `${each.who}, ${each.exercise}: ${each.before} → ${each.after}`);
  preview.querySelector("ul").replaceChildren(...lines.map(textContent => Object.assign(document.createElement("li"), {textContent})));
  preview.hidden = false;
  one("#reach").textContent = `${one("#reach").dataset.text} Final grades that move: ${moved.length}.`;
  one("#apply").focus();
}

function commentOn(slot, line) {
  const box = [...form.querySelectorAll("[data-new]")].find(each => [each.dataset.new, undefined].includes(slot));
  if (line) box.elements.line.value = line;
  box?.elements[line ? "comment" : "line"].focus();
}

form.addEventListener("submit", event => {
  event.preventDefault();
  save({onward: event.submitter?.id === "onward", isPreview: Boolean(preview)});
});
form.addEventListener("input", () => preview && (preview.hidden = true));
one("#apply")?.addEventListener("click", () => save());
addEventListener("beforeunload", event => !isLeaving && rows.some(isEdited) && event.preventDefault());
addEventListener("click", ({target}) => {
  const code = target.dataset?.line && target.closest("[data-slot]");
  if (code) commentOn(code.dataset.slot, target.dataset.line);
});
addEventListener("keydown", event => {
  const isTyping = event.target.matches("input, textarea"), hasModifier = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && hasModifier) form.requestSubmit(one("#onward"));
  else if (event.key === "Escape" && isTyping) event.target.blur();
  else if (isTyping || hasModifier || event.altKey) return;
  else if (event.key === "m") form.querySelector("input, textarea").focus();
  else if (event.key === "c") commentOn();
  else if (/^[njk]$/.test(event.key)) one(`[data-key=${event.key}]`)?.click();
  else return;
  event.preventDefault();
});

marker.value = sessionStorage.marker ?? marker.value;
marker.addEventListener("input", () => sessionStorage.marker = marker.value);
const last = JSON.parse(sessionStorage.last ?? "{}");
sessionStorage.removeItem("last");
one("#saved").textContent = last.message ?? "";
one("#undo").hidden = !last.undo;
one("#undo").addEventListener("click", async () => {
  if (await send({changes: last.undo})) leave("Undone.");
});
if (!location.hash) one("[data-first]")?.focus({preventScroll: true});
