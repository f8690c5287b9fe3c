"use strict";
// Offsets count code points. Text from the data is only ever set as text, and never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const labels = new Map(Object.entries(data.labels));
const ancestors = new Map(Object.entries(data.ancestors));
const $ = (id) => document.getElementById(id);
// `pieces` are the marks on the page, each with the mentions that cover it.
const view = { doc: null, characters: [], pieces: [], current: null, concept: "", unsaved: false };

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const labelOf = (id) => labels.get(id) || id;
const above = (id) => ancestors.get(id) || [];
const isRejected = (m) => m.decision === "rejected" || m.decision === "blocked";
const startOf = (m) => m.spans[0][0];
const endOf = (m) => m.spans.at(-1)[1];

function passesFilters(m) {
  const branch = $("branch").value;
  return (m.score ?? 1) >= Number($("score").value) && (!branch || m.id === branch || above(m.id).includes(branch));
}

const isShown = (m) => passesFilters(m) && (!view.concept || m.id === view.concept);

function drawText() {
  const { doc, characters } = view;
  doc.mentions.sort((a, b) => startOf(a) - startOf(b) || endOf(b) - endOf(a));
  const spans = doc.mentions.flatMap((m) => m.spans.map(([start, end]) => ({ start, end, m })));
  spans.sort((a, b) => a.start - b.start);
  const paragraphs = [];
  let next = 0, open = [], name = "";
  view.pieces = [];
  for (const section of doc.sections || [{ name: "", start: 0, end: characters.length }]) {
    const paragraph = make("p");
    if (section.name !== name) paragraph.dataset.section = name = section.name;
    for (let at = section.start; at < section.end; ) {
      while (next < spans.length && spans[next].start <= at) open.push(spans[next++]);
      open = open.filter((span) => span.end > at);
      const end = Math.min(section.end, spans[next]?.start ?? Infinity, ...open.map((span) => span.end));
      const element = make(open.length ? "mark" : "span", {}, characters.slice(at, end).join(""));
      element.dataset.start = at;
      if (open.length) {
        const mentions = open.map((span) => span.m);
        element.onclick = () => cycle(mentions);
        view.pieces.push({ element, mentions });
      }
      paragraph.append(element);
      at = end;
    }
    paragraphs.push(paragraph);
  }
  $("text").replaceChildren();
  paragraphs.forEach((paragraph) => $("text").append(paragraph));
}

function paint() {
  for (const { element, mentions } of view.pieces) {
    const shown = mentions.filter(isShown);
    const live = shown.filter((m) => !isRejected(m));
    const classes = {
      shown: shown.length,
      nested: live.length > 1,
      gapped: live.some((m) => m.spans.length > 1),
      accepted: live.length && live.every((m) => m.decision === "accepted"),
      rejected: shown.length && !live.length,
      current: shown.includes(view.current),
    };
    const names = Object.keys(classes).filter((name) => classes[name]).join(" ");
    if (element.className !== names) element.className = names;
  }
  const all = view.doc.mentions;
  $("progress").textContent =
    `${all.filter(isShown).length} of ${all.length} shown, ${all.filter((m) => m.decision).length} decided` +
    (view.unsaved ? ", not saved" : "");
}

function drawConcepts() {
  const counts = new Map();
  for (const m of view.doc.mentions.filter(passesFilters)) counts.set(m.id, (counts.get(m.id) || 0) + 1);
  if (!counts.has(view.concept)) view.concept = "";
  const rows = [...counts].sort((a, b) => b[1] - a[1]).map(([id, count]) => {
    const onclick = () => {
      view.concept = view.concept === id ? "" : id;
      drawConcepts();
      select(view.concept ? view.doc.mentions.find(isShown) : view.current);
    };
    const properties = { onclick, title: id, ariaPressed: String(view.concept === id) };
    return make("li", {}, make("button", properties, labelOf(id), make("small", {}, String(count))));
  });
  $("concepts").replaceChildren(...rows);
}

function drawDetails() {
  const m = view.current;
  if (!m) return $("details").replaceChildren(make("p", {}, "Click a mention, or press j."));
  const part = (title, ...children) => (children.length ? [make("h3", {}, title), ...children] : []);
  const row = (id, note, onclick) => make("li", {}, make("button", { onclick, title: id }, labelOf(id), make("small", {}, note)));
  const list = (rows) => (rows.length ? [make("ul", {}, ...rows)] : []);
  const button = (title, decision) => make("button", { onclick: () => decide(decision) }, title);
  const reason = m.reason ? [make("p", {}, `${m.reason.source} “${m.reason.matched}”, ${m.reason.rule}`)] : [];
  const others = (m.reason?.alternatives || []).map((o, n) => row(o.id, `${o.score.toFixed(2)} [${n + 1}]`, () => take(n)));
  $("details").replaceChildren(
    make("h2", {}, m.label || labelOf(m.id)),
    make("p", {}, `${m.id}, score ${m.score?.toFixed(2) ?? "unknown"}, ${m.decision || "undecided"}`),
    make("div", { className: "actions" }, button("Accept", "accepted"), button("Reject", "rejected"), button("Undo")),
    ...part("Text", make("p", {}, m.text + (m.section ? ` (${m.section})` : ""))),
    ...part("Reason", ...reason),
    ...part("Alternatives", ...list(others)),
    ...part("Ancestors", ...list(above(m.id).map((id) => row(id, id, () => showBranch(id))))),
  );
}

function select(m) {
  view.current = m || null;
  paint();
  drawDetails();
  document.querySelector("mark.current")?.scrollIntoView({ block: "nearest" });
}

// A second click goes on to the next mention that covers the same words.
function cycle(mentions) {
  const shown = mentions.filter(isShown);
  if (shown.length) select(shown[(shown.indexOf(view.current) + 1) % shown.length]);
}

function step(by) {
  const all = view.doc.mentions;
  let at = all.indexOf(view.current);
  do at += by; while (all[at] && !isShown(all[at]));
  select(all[at] || view.current);
}

function decide(decision) {
  const m = view.current;
  if (!m) return;
  const alike = (o) => o.id === m.id && o.text.toLowerCase() === m.text.toLowerCase();
  if (decision === "blocked" || m.decision === "blocked") {
    for (const o of view.doc.mentions.filter((o) => alike(o) && o.decision !== "accepted")) {
      o.decision = decision === "blocked" ? decision : undefined;
    }
  }
  m.decision = decision;
  view.unsaved = true;
  if (!decision && m.added) {
    view.doc.mentions.splice(view.doc.mentions.indexOf(m), 1);
    return redraw(null);
  }
  if (decision) step(1);
  else select(m);
}

function add(id, spans) {
  const text = spans.map(([start, end]) => view.characters.slice(start, end).join("")).join(" ... ");
  let m = view.doc.mentions.find((o) => o.id === id && String(o.spans) === String(spans));
  if (!m) view.doc.mentions.push((m = { id, label: labels.get(id) || "", spans, text, score: 1, added: true }));
  m.decision = "accepted";
  view.unsaved = true;
  redraw(m);
}

function take(place) {
  const m = view.current, other = m?.reason?.alternatives[place];
  if (!other) return;
  m.decision = "rejected";
  add(other.id, m.spans);
}

function addSelection() {
  const selection = getSelection(), range = selection.rangeCount && selection.getRangeAt(0);
  const offset = (node, units) => Number(node.parentElement.dataset.start) + [...node.textContent.slice(0, units)].length;
  let start = range && offset(range.startContainer, range.startOffset);
  let end = range && offset(range.endContainer, range.endOffset);
  while (start < end && !view.characters[start].trim()) start++;
  while (start < end && !view.characters[end - 1].trim()) end--;
  if (!(start < end)) return alert("Select some words of one paragraph first.");
  const id = prompt("The concept's id, such as GO:0005634")?.trim();
  if (id) add(id, [[start, end]]);
}

function save() {
  const reviewed = data.documents.filter((doc) => doc.mentions.some((m) => m.decision));
  if (!reviewed.length) return alert("There is no decision to save yet.");
  const lines = reviewed.map((doc) => JSON.stringify({ version: 1, ...doc }) + "\n");
  make("a", { href: URL.createObjectURL(new Blob(lines)), download: "decisions.jsonl" }).click();
  view.unsaved = false;
  paint();
}

function redraw(current) {
  drawText();
  drawConcepts();
  select(current);
}

function filter() {
  $("least").textContent = Number($("score").value).toFixed(2);
  drawConcepts();
  select(view.current && isShown(view.current) ? view.current : null);
}

function showBranch(id) {
  if (![...$("branch").options].some((option) => option.value === id)) $("branch").add(new Option(labelOf(id), id));
  $("branch").value = id;
  filter();
}

function openDocument() {
  view.doc = data.documents[$("document").value] || { text: "", mentions: [] };
  view.characters = [...view.doc.text];
  redraw(null);
  $("text").scrollTop = 0;
}

const keys = new Map(Object.entries({
  j: () => step(1), k: () => step(-1), arrowright: () => step(1), arrowleft: () => step(-1),
  a: () => decide("accepted"), r: () => decide("rejected"), b: () => decide("blocked"), u: () => decide(),
  1: () => take(0), 2: () => take(1), 3: () => take(2), n: addSelection, s: save,
}));
addEventListener("keydown", (event) => {
  const action = keys.get(event.key.toLowerCase());
  const isControls = event.key.startsWith("Arrow") && event.target.matches("input, select");
  if (!action || isControls || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("beforeunload", (event) => view.unsaved && event.preventDefault());
data.documents.forEach((doc, n) => $("document").add(new Option(`${doc.id} (${doc.mentions.length})`, n)));
for (const id of ["", ...data.roots]) $("branch").add(new Option(id ? labelOf(id) : "All", id));
$("document").onchange = openDocument;
$("score").oninput = $("branch").onchange = filter;
$("save").onclick = save;
openDocument();
