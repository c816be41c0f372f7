"use strict";
// The user's text reaches the page only as text nodes. Lists grow a page at a time, and only one detail is drawn.
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 200;
const CONTEXT = 4;
const filter = document.getElementById("filter");

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) element.setAttribute(name, value);
  element.append(...children.flat(2).filter((child) => child !== null && child !== undefined && child !== false));
  return element;
}

const waste = (kernel) => kernel.taken - kernel.ideal;
const placeText = ([file, line]) => data.files[file].path + (line ? `:${line}` : "");
const linesOf = (file) => (data.files[file].lines ??= data.files[file].text.split(/\r\n|\r|\n/));
data.kernels.sort((a, b) => waste(b) - waste(a));
const mostWaste = Math.max(1, data.kernels.length ? waste(data.kernels[0]) : 1);

function source(file, wanted, kernel, marked) {
  const lines = linesOf(file);
  const costs = new Map((kernel?.costs ?? []).filter((cost) => cost[0] === file).map((cost) => [cost[1], cost]));
  const shown = new Set();
  for (const line of wanted)
    for (let near = Math.max(1, line - CONTEXT); near <= Math.min(lines.length, line + CONTEXT); ++near) shown.add(near);
  const rows = [...shown].sort((a, b) => a - b).map((line, index, all) => {
    const [, , taken, ideal] = costs.get(line) ?? [];
    const text = lines[line - 1];
    const begin = marked?.[2] - 1;
    const end = begin + Math.max(1, marked?.[3]);
    const code = marked?.[1] === line ? [text.slice(0, begin), make("mark", {}, text.slice(begin, end)), text.slice(end)] : text;
    return [
      index > 0 && all[index - 1] < line - 1 && make("tr", {}, make("td", {}), make("td", {}, "…"), make("td", {})),
      make("tr", {},
        make("td", { class: taken > ideal && "waste", title: "wavefronts a block / ideal" }, costs.has(line) ? `${taken} / ${ideal}` : ""),
        make("td", {}, String(line)),
        make("td", {}, code)),
    ];
  });
  return rows.length > 0 && make("div", { class: "framed" }, make("table", { class: "source" }, rows));
}

function bankMap(map, title) {
  const turnsOfBank = new Map();
  const cells = new Map();
  for (const [lane, bank, turn] of map.lanes) {
    turnsOfBank.set(bank, (turnsOfBank.get(bank) ?? new Set()).add(turn));
    cells.set(`${turn},${bank}`, [...(cells.get(`${turn},${bank}`) ?? []), lane]);
  }
  const range = (count, step = 1) => Array.from({ length: count / step }, (_, index) => index * step);
  const rows = range(map.turns).map((turn) =>
    make("tr", {}, make("th", {}, String(turn + 1)), range(map.banks, map.span).map((bank) => {
      const lanes = cells.get(`${turn},${bank}`);
      const crowded = turnsOfBank.get(bank)?.size > map.span;
      return make("td", { colspan: map.span, class: lanes && (crowded ? "crowded" : "alone"), title: lanes && `lanes ${lanes.join(", ")}` },
        lanes ? lanes[0] + (lanes.length > 1 ? "*" : "") : "");
    })));
  return make("div", {},
    make("h3", {}, `${title}: warp ${map.warp} takes ${map.turns} turn${map.turns === 1 ? "" : "s"}`),
    make("table", { class: "map" }, make("tr", {}, make("th", {}), range(map.banks).map((bank) => make("th", {}, String(bank)))), rows));
}

function legend() {
  const entry = (kind, sample, text) => make("div", {}, make("span", { class: `key ${kind}` }, sample), text);
  return make("div", { class: "legend dim" },
    make("div", {}, "Each column is a bank, and each row is a turn: one wavefront. A cell names the lane that the bank serves in that turn."),
    entry("crowded", "7", "Conflict: lanes need different words of this bank, so they take turns."),
    entry("alone", "7", "No conflict in this bank."),
    entry("", "7*", "Further lanes share this lane's word, at no cost."),
    entry("", "", "The bank is idle in this turn."));
}

function timeline(finding) {
  const text = (event) => `${event.at[0] === finding.at[0] ? `line ${event.at[1]}` : placeText(event.at)}: ${event.text}`;
  const rows = finding.timeline.map((row) => make("tr", {}, row[0] && row[1]
    ? make("td", { colspan: 2, class: "joint" }, text(row[0]))
    : row.map((event) => make("td", { class: event?.access && "access" }, event ? text(event) : ""))));
  return [
    make("h3", {}, "Nothing orders the two marked accesses"),
    make("table", { class: "timeline" }, make("tr", {}, finding.threads.map((name) => make("th", {}, name))), rows),
  ];
}

function fixView(fix) {
  const kinds = { "+": "added", "-": "removed", "@": "dim" };
  const lines = fix.diff.split(/\r?\n/).slice(2, -1).map((line) => make("div", { class: kinds[line[0]] }, line));
  return [
    make("h3", {}, fix.diff ? "Verified fix" : "Advice"),
    make("p", {}, fix.text),
    fix.diff && make("pre", { class: "diff framed" }, lines),
  ];
}

const findingLine = (finding) => [make("span", { class: finding.severity }, finding.severity), " ", finding.text];

function findingView(finding) {
  const fixes = finding.fixes ?? [];
  const kernel = data.kernels.find((each) => each.name === finding.kernels[0] && each.costs.some((cost) => cost[0] === finding.at[0]));
  const accesses = (finding.timeline ?? []).flat().filter((event) => event?.access && event.at[0] === finding.at[0]);
  return [
    make("h2", {}, findingLine(finding)),
    make("p", { class: "dim" }, `${placeText(finding.at)} · ${finding.rule} · ${finding.kernels.join(", ")}`),
    source(finding.at[0], [finding.at[1], ...accesses.map((event) => event.at[1])], kernel, finding.at),
    finding.map && [
      make("div", { class: "maps" }, bankMap(finding.map, "As it is"), fixes.map((fix) => fix.map && bankMap(fix.map, "After the fix"))),
      legend(),
    ],
    finding.timeline && timeline(finding),
    fixes.map(fixView),
    finding.notes && make("h3", {}, "Notes"),
    (finding.notes ?? []).map((note) => make("p", {}, make("span", { class: "dim" }, placeText(note.at)), " ", note.text)),
  ];
}

const costText = (kernel) =>
  `${kernel.exact ? "" : "about "}${kernel.taken} wavefronts, ideal ${kernel.ideal}${kernel.whole ? "" : " · not fully analysed"}`;

function kernelView(kernel) {
  const own = [...data.findings.entries()].filter(([, finding]) => finding.kernels.includes(kernel.name));
  const files = new Set([kernel.at[0], ...kernel.costs.map((cost) => cost[0])]);
  return [
    make("h2", {}, kernel.name),
    make("p", { class: "dim" }, `${kernel.guessed ? "Guessed block" : "Block"} ${kernel.block.join("×")} · ${costText(kernel)}`),
    make("p", { class: "dim" }, `The margin has each line's wavefronts in one block, and their ideal. Here ${data.wavefront}.`),
    own.slice(0, PAGE).map(([index, finding]) => make("p", {}, make("a", { href: `#findings/${index}` }, findingLine(finding)))),
    [...files].map((file) => [
      make("h3", {}, data.files[file].path),
      source(file, [kernel.at, ...kernel.costs].filter((at) => at[0] === file).map((at) => at[1]), kernel),
    ]),
  ];
}

const tabs = {
  findings: {
    title: "Findings",
    items: data.findings,
    words: (finding) => [finding.severity, finding.rule, finding.text, ...finding.kernels],
    row: (finding) => [findingLine(finding), make("span", { class: "dim" }, placeText(finding.at))],
    view: findingView,
  },
  kernels: {
    title: "Kernels by waste",
    items: data.kernels,
    words: (kernel) => [kernel.name],
    row: (kernel) => [
      kernel.name,
      make("span", { class: "dim" }, costText(kernel)),
      make("div", { class: "bar", style: `width: ${(100 * waste(kernel)) / mostWaste}%` }),
    ],
    view: kernelView,
  },
  left: {
    title: "Not analysed",
    items: data.left,
    words: (note) => [note.text],
    row: (note) => [note.text, make("span", { class: "dim" }, placeText(note.at))],
    view: (note) => [make("h2", {}, note.text), make("p", { class: "dim" }, placeText(note.at)), source(note.at[0], [note.at[1]], null, note.at)],
  },
  summary: { title: "Summary", items: [] },
};
let limit = PAGE;

function draw() {
  const [asked, number] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(tabs, asked) ? asked : data.findings.length ? "findings" : "summary";
  const tab = tabs[name];
  const wanted = filter.value.toLowerCase();
  const matching = [...tab.items.entries()].filter(([, item]) => [placeText(item.at), ...tab.words(item)].join(" ").toLowerCase().includes(wanted));
  const chosen = tab.items[Number(number)] ?? matching[0]?.[1];
  document.getElementById("tabs").replaceChildren(...Object.entries(tabs).map(([key, each]) =>
    make("a", { href: `#${key}`, "aria-current": key === name && "page" }, each.view ? `${each.title} (${each.items.length})` : each.title)));
  const more = make("button", {}, `Show more of ${matching.length}`);
  more.onclick = () => {
    limit += 5 * PAGE;
    draw();
  };
  const rows = matching.slice(0, limit).map(([index, item]) =>
    make("a", { class: "item", href: `#${name}/${index}`, "aria-current": item === chosen && "true" }, tab.row(item).map((line) => make("div", {}, line))));
  document.getElementById("list").replaceChildren(make("div", {}, rows, matching.length > limit && more));
  const parts = chosen ? tab.view(chosen).flat(3) : [make("pre", {}, data.summary)];
  document.getElementById("detail").replaceChildren(make("div", {}, parts));
}

document.getElementById("headline").textContent = data.summary.split("\n").filter((line, index) => index === 0 || line.startsWith("Fully")).join(" ");
addEventListener("hashchange", draw);
filter.addEventListener("input", draw);
draw();
