// The elements of a view. Every text from the docs is appended as text, and never parsed.

// Rows are built a screenful at a time, which keeps typing quick however many APIs there are.
const ROWS_AT_ONCE = 60;
const SYMBOLS = {yes: "✓", noted: "✓*", partial: "◐", experimental: "β", no: "✗", silent: "?", absent: "–"};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const span = (className, ...children) => element("span", {className}, ...children);
const address = ({path, line}) => data.paths[path][1].replace("{line}", line);
const symbol = state =>
  element("span", {className: `mark ${state}`, role: "img", ariaLabel: words[state]}, SYMBOLS[state]);

function withCode(sentence) {
  return sentence.split(/(`+) ?(.*?) ?\1/).flatMap((part, n) => [[part], [], [element("code", {}, part)]][n % 3]);
}

// A long name breaks after a dot, and only then anywhere else.
const breakable = name => name.split(/(?<=\.)/).flatMap(part => [part, element("wbr", {})]);

// One line for each status, with the hardware that has it.
function statusCell(cell, view) {
  const groups = Map.groupBy(marksOf(cell, view.hardware), mark => `${mark.state} ${mark.test}`);
  const lines = [...groups.values()].map(marks => {
    const [{state, test}] = marks;
    const names = marks.filter(mark => mark.hardware && !view.hardware).map(mark => mark.hardware);
    const label = names.map(shortName).join(", ") || words[state];
    const line = span("status", symbol(state), element("span", {title: names.join(", ")}, label));
    if (test) line.lastChild.append(" ", span(`badge ${test}`, words[test]));
    return line;
  });
  const state = cell.marks ? "silent" : "absent";
  const content = lines.length ? lines : [span("status faint", symbol(state), words[state])];
  const link = cell.marks && {href: address(cell), title: `${data.paths[cell.path][0]}:${cell.line}`};
  return element("td", {}, span("version", cell.version), link ? element("a", link, ...content) : content[0]);
}

function noteList(notes) {
  const piece = each => (typeof each === "string" ? each : element(each[0], each[2] ? {href: each[2]} : {}, each[1]));
  const items = notes.items.map(pieces => element("li", {}, ...pieces.map(piece)));
  if (!items.length) items.push(element("li", {}, words.noNotes));
  return element("ul", {className: items.length > 1 ? "" : "single"}, ...items);
}

// The notes once if the versions agree, and otherwise under the versions that have them.
function notesOf(row) {
  const groups = [...Map.groupBy(row.cells.filter(cell => cell.marks), cell => cell.notes.gist).values()];
  if (!groups.some(([cell]) => cell.notes.items.length)) return [];
  return groups.map(cells => {
    const versions = groups.length > 1 ? [element("b", {}, cells.map(cell => cell.version).join(", "))] : [];
    return element("div", {className: "notes"}, ...versions, noteList(cells.at(-1).notes));
  });
}

function changeLine({kind, text, from, to}) {
  const parts = [span(`badge ${kind}`, words[kind]), " ", span("faint", `${from} → ${to}`), " ", text];
  return element("p", {className: "difference"}, ...parts);
}

// A text, with the part marked that the other does not begin or end with.
function marked(text, other) {
  const [ours, theirs] = [text, other ?? text].map(each => each.match(/[A-Za-z0-9_]+|./gsu) ?? []);
  const shared = (a, b) => (a.findIndex((word, n) => word !== b[n]) + 1 || a.length + 1) - 1;
  const start = shared(ours, theirs);
  const end = ours.length - shared(ours.slice(start).reverse(), theirs.slice(start).reverse());
  const [before, own, after] = [[0, start], [start, end], [end]].map(range => ours.slice(...range).join(""));
  return [before, ...(own ? [element("mark", {}, own)] : []), after];
}

function mistakeBox(difference) {
  const place = `${data.paths[difference.path][0].split("/").slice(-2).join("/")}:${difference.line}`;
  const badge = difference.isLikely ? [span("badge mistake", words.mistake), " "] : [];
  const texts = difference.texts.map(([version, text], n) => {
    const shown = span("", ...marked(text, difference.texts[1 - n]?.[1]));
    return element("p", {className: "source"}, element("b", {}, version), shown);
  });
  const link = element("a", {href: address(difference)}, place);
  const sentence = element("p", {}, ...badge, ...withCode(difference.message), " ", link);
  return element("div", {className: "fault"}, sentence, ...texts);
}

function tableRow(row, view) {
  const name = element("div", {className: "api"}, ...breakable(row.api));
  if (row.where) name.append(" ", span("faint", row.where));
  // The text of a mistake is for those who mend the docs. Others are only told to be careful.
  const mistakes = view.show === "likely" ? row.mistakes.map(mistakeBox) : [];
  if (row.mistakes.length && !mistakes.length) {
    const href = `#${hashOf({...view, search: row.api, show: "likely"})}`;
    name.append(" ", element("a", {className: "badge mistake", href}, words.mistake));
  }
  const details = mistakes.length ? mistakes : [...notesOf(row), ...row.changes.map(changeLine)];
  const cells = row.cells.map(cell => statusCell(cell, view));
  return element("tr", {}, element("th", {scope: "row"}, name, ...details), ...cells);
}

function table(matrix, rows, view) {
  const body = element("tbody", {});
  const more = element("button", {type: "button"}, words.more);
  const extend = () => {
    const added = rows.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE).map(row => tableRow(row, view));
    body.append(...added);
    // The keyboard goes on from the new rows, and not from below them.
    if (document.activeElement === more) added[0]?.querySelector("a")?.focus();
    more.hidden = body.rows.length === rows.length;
  };
  more.onclick = extend;
  extend();
  // Above another table, loading on sight would keep that one out of reach.
  if (matrix === matrices.at(-1)) {
    new IntersectionObserver(([seen]) => seen.isIntersecting && extend(), {rootMargin: "600px"}).observe(more);
  }
  const columns = matrix.versions.length > 1 ? rows[0].cells.map(cell => cell.version) : [words.status];
  const labels = [words.details, ...columns];
  const head = element("thead", {}, element("tr", {}, ...labels.map(label => element("th", {scope: "col"}, label))));
  const caption = matrices.length > 1 && matrix.title ? [element("caption", {}, matrix.title)] : [];
  const className = labels.length > 5 ? "many" : labels.length > 2 ? "" : "single";
  return [element("table", {className}, ...caption, head, body), more];
}

function pageList(differences, view, isOpen) {
  const name = view.show === "likely" ? words.pages : words.pageDifferences;
  const title = element("summary", {}, `${name} (${differences.length})`);
  return element("details", {open: isOpen}, title, ...differences.map(mistakeBox));
}
