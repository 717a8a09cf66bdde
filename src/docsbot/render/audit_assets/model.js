// What a view shows: which rows match, what each cell says, and what changed between versions. It touches no element.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const words = data.words;

const say = (name, values) => words[name].replace(/{(\w+)}/g, (_, gap) => values[gap]);
const distinct = values => [...new Set(values)];
const without = (values, others) => values.filter(value => !others.includes(value));
const shortName = hardware => (Object.hasOwn(data.shortNames, hardware) ? data.shortNames[hardware] : hardware);

const statuses = data.statuses.map(pairs => pairs.map(([hardware, text]) => {
  const [state, test] = text.split(" ");
  return {hardware, state, test};
}));

const matrices = data.matrices.map(matrix => ({
  ...matrix,
  rows: matrix.rows.map(([names, where, cells, differences]) => ({
    api: names[0],
    where,
    names: names.map(name => name.toLowerCase()),
    page: data.paths[cells.find(Boolean)[2]][0].split("/").pop().toLowerCase(),
    cells: cells.map((cell, column) => ({
      version: matrix.versions[column],
      ...(cell && {marks: statuses[cell[0]], notes: data.notes[cell[1]], name: names[cell[4]]}),
      ...(cell && {path: cell[2], line: cell[3]}),
    })),
    differences: differences.map(index => ({...data.differences[index], rank: index})),
  })),
}));

// A query is a list of alternatives, each a list of terms. Code is pasted as it is: `torch.add(x, 1)`, `torch.fft.*`.
function parseQuery(text) {
  let bare = text.toLowerCase().replace(/（/g, "(").replace(/）/g, ")").replace(/[`"']/g, "");
  while (/\([^()]*\)/.test(bare)) bare = bare.replace(/\([^()]*\)/g, " ");
  const alternatives = bare.replace(/\(.*/, "").split(/[,，;；、]/);
  return alternatives.map(each => each.split(/[\s*]+/).filter(Boolean)).filter(terms => terms.length);
}

// 2 for the very API that was asked for, 1 for one whose name holds the terms, and 0 for no match.
function relevance(row, query) {
  const isNamed = term => row.names.some(name => `.${name}`.endsWith(`.${term}`) || term.endsWith(`.${name}`));
  const holds = term => row.names.some(name => name.includes(term)) || (!term.endsWith(".") && row.page.includes(term));
  if (query.some(terms => isNamed(terms.join(" ")))) return 2;
  return Number(!query.length || query.some(terms => terms.every(holds)));
}

// A status that names no hardware holds for any. A plain yes is restricted if the entry has notes.
function marksOf(cell, hardware) {
  const marks = (cell.marks ?? []).filter(mark => !hardware || [hardware, ""].includes(mark.hardware));
  return marks.map(mark => (mark.state === "yes" && cell.notes.items.length ? {...mark, state: "noted"} : mark));
}

const RANKS = {no: 0, experimental: 1, partial: 1, yes: 2};
const isSupported = (cell, hardware) => marksOf(cell, hardware).some(mark => mark.state !== "no");

// What a user meets on going from one version to another, as [loss | gain | change, text] pairs.
function changesBetween(before, after, hardware) {
  if (!before.marks || !after.marks) {
    const listed = after.marks ? after : before;
    if (!listed.marks || (hardware && !marksOf(listed, hardware).length)) return [];
    const kind = !isSupported(listed, hardware) ? "change" : after.marks ? "gain" : "loss";
    return [[kind, after.marks ? words.added : words.dropped]];
  }
  const changes = before.marks === after.marks ? [] : statusChanges(before, after, hardware);
  if (before.name !== after.name) {
    changes.push(["change", say("became", {what: words.name, before: before.name, after: after.name})]);
  }
  if (before.notes.gist !== after.notes.gist && isSupported(before, hardware) && isSupported(after, hardware)) {
    const dtypes = dtypeChanges(before.notes, after.notes);
    changes.push(...(dtypes.length ? dtypes : [["change", words.reworded]]));
  }
  return changes;
}

function statusChanges(before, after, hardware) {
  const groups = new Map();
  for (const name of hardware ? [hardware] : distinct([...before.marks, ...after.marks].map(mark => mark.hardware))) {
    const stateOf = cell => cell.marks.find(mark => [name, ""].includes(mark.hardware))?.state ?? "silent";
    const [was, now] = [before, after].map(stateOf);
    if (was !== now) groups.set(`${was} ${now}`, [...(groups.get(`${was} ${now}`) ?? []), shortName(name)]);
  }
  return [...groups].map(([states, names]) => {
    const [was, now] = states.split(" ");
    // Silence about some hardware is no denial, so it has no rank.
    const kind = RANKS[now] < RANKS[was] ? "loss" : RANKS[now] > RANKS[was] ? "gain" : "change";
    return [kind, say("became", {what: names.join(", ") || words.status, before: words[was], after: words[now]})];
  });
}

// An entry without a list of dtypes is not limited to any, so a first list is a loss.
function dtypeChanges(before, after) {
  const isListed = before.dtypes.length > 0 && after.dtypes.length > 0;
  const beyond = (a, b) => distinct([...(isListed ? without(a.dtypes, b.dtypes) : []), ...without(b.denied, a.denied)]);
  const changes = [
    ["loss", "dtypes", beyond(before, after)],
    ["gain", "dtypes", beyond(after, before)],
    ["loss", "limitedTo", isListed ? [] : after.dtypes],
    ["gain", "unlimited", isListed ? [] : before.dtypes],
  ];
  return changes
    .filter(([, , dtypes]) => dtypes.length)
    .map(([kind, name, dtypes]) => [kind, say(name, {dtypes: dtypes.join(", ")})]);
}

const shownVersions = view => [view.version, view.compare].filter(Boolean);
const concerns = (values, wanted) => !values.length || !wanted.length || values.some(value => wanted.includes(value));
const isInView = (difference, view) =>
  concerns(difference.hardware, [view.hardware].filter(Boolean)) && concerns(difference.versions, shownVersions(view));

// A row as the view shows it. A single version is compared with the one before it.
function inView(row, view) {
  const wanted = shownVersions(view);
  const cells = row.cells.filter(cell => concerns([cell.version], wanted));
  const first = row.cells.indexOf(cells[0]);
  const compared = cells.length === 1 && first > 0 ? [row.cells[first - 1], cells[0]] : cells;
  const changes = compared.slice(1).flatMap((cell, n) => changesBetween(compared[n], cell, view.hardware).map(
    ([kind, text]) => ({kind, text, from: compared[n].version, to: cell.version}),
  ));
  const mistakes = row.differences.filter(each => each.isLikely && isInView(each, view));
  return {...row, cells, changes, mistakes, marks: cells.flatMap(cell => marksOf(cell, view.hardware))};
}

const FILTERS = {
  all: row => row.cells.some(cell => cell.marks),
  restricted: row => row.marks.some(mark => ["noted", "partial", "experimental"].includes(mark.state)),
  unsupported: row => row.marks.some(mark => mark.state === "no"),
  different: row => row.changes.length > 0,
  losses: row => row.changes.some(change => change.kind === "loss"),
  gains: row => row.changes.some(change => change.kind === "gain"),
  likely: row => row.mistakes.length > 0,
  tested: row => row.marks.some(mark => mark.test),
  untested: row => row.marks.some(mark => mark.state !== "no" && !mark.test),
};

// Typing changes only the search, so what the other controls give is kept from one letter to the next.
const lastViewed = new Map();

function rowsInView(matrix, view) {
  const key = JSON.stringify([view.version, view.compare, view.hardware]);
  if (lastViewed.get(matrix)?.key !== key) lastViewed.set(matrix, {key, rows: matrix.rows.map(row => inView(row, view))});
  return lastViewed.get(matrix).rows;
}

function matchingRows(matrix, view) {
  if (!concerns(matrix.versions, shownVersions(view))) return [];
  const query = parseQuery(view.search);
  // Someone who asks for an API by name is told that their version does not list it.
  const isWanted = view.show === "all" && query.length ? () => true : FILTERS[view.show];
  const groups = Map.groupBy(rowsInView(matrix, view).filter(isWanted), row => relevance(row, query));
  const rows = [2, 1].flatMap(score => groups.get(score) ?? []);
  return view.show === "likely" ? rows.sort((a, b) => a.mistakes[0].rank - b.mistakes[0].rank) : rows;
}

const inRows = new Set(data.matrices.flatMap(matrix => matrix.rows.flatMap(row => row[3])));

// Those about a whole page, or about a line of prose. A site without entries has nothing else to show.
function pageDifferences(view) {
  if (!["all", "different", "likely"].includes(view.show) || (view.show === "all" && matrices.length)) return [];
  const query = parseQuery(view.search);
  return data.differences.filter((each, index) => {
    const row = {names: [each.message.toLowerCase()], page: data.paths[each.path][0].toLowerCase()};
    const isWanted = !inRows.has(index) && (each.isLikely || view.show !== "likely");
    return isWanted && isInView(each, view) && relevance(row, query);
  });
}
