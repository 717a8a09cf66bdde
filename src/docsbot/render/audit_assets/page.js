// The controls. The address holds the view, and both the controls and the table are drawn from it, so they agree.
const NAMES = ["search", "version", "compare", "hardware", "show"];
const controls = Object.fromEntries(NAMES.map(name => [name, document.getElementById(name)]));

const versions = distinct(matrices.flatMap(matrix => (matrix.versions.length > 1 ? matrix.versions : [])));
const allMarks = statuses.flat();
const hardwareNames = distinct(allMarks.map(mark => mark.hardware).filter(Boolean));

function hashOf(view) {
  const chosen = NAMES.filter(name => view[name] && (name !== "show" || view.show !== "all"));
  return new URLSearchParams(chosen.map(name => [name, view[name]]));
}

// A value that this page does not offer, as from an old link, gives way to the default.
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, control] of Object.entries(controls)) {
    control.value = given.get(name) ?? "";
    if (control.selectedIndex < 0) control.selectedIndex = 0;
  }
  draw(readControls());
}

function readControls() {
  // Comparing needs two versions. The newest stands in for one that was not chosen.
  const {version, compare} = controls;
  if (compare.value && [compare.value, ""].includes(version.value)) {
    version.value = without(versions, [compare.value]).at(-1);
  }
  return Object.fromEntries(NAMES.map(name => [name, controls[name].value]));
}

function onEdit({target}) {
  if (target === controls.version && [controls.compare.value, ""].includes(target.value)) controls.compare.value = "";
  if (target === controls.compare && target.value && controls.show.value === "all" && !controls.search.value) {
    controls.show.value = "different";
  }
  const view = readControls();
  draw(view);
  // Back undoes a whole search, and not each letter of it.
  const isTyping = target === controls.search;
  history[isTyping && history.state?.isTyping ? "replaceState" : "pushState"]({isTyping}, "", `#${hashOf(view)}`);
}

function draw(view) {
  const found = matrices.map(matrix => matchingRows(matrix, view));
  const shown = found.flat().length;
  const pages = pageDifferences(view);
  const parts = [
    ...(pages.length ? [pageList(pages, view, !shown)] : []),
    ...found.flatMap((rows, n) => (rows.length ? table(matrices[n], rows, view) : [])),
  ];
  const total = matrices.reduce((sum, matrix) => sum + matrix.rows.length, 0);
  document.getElementById("count").value = total ? say("count", {shown, total}) : "";
  document.querySelector("main").replaceChildren(...(parts.length ? parts : [element("p", {}, words.none)]));
}

function setUp() {
  const offer = (name, first, values) => {
    controls[name].append(new Option(words[first], ""), ...values.map(value => new Option(value, value)));
    controls[name].parentNode.hidden = values.length < 2;
  };
  offer("version", "allVersions", versions.toReversed());
  offer("compare", "nothing", versions.toReversed());
  offer("hardware", "allHardware", hardwareNames);
  const useless = [
    ...(versions.length ? [] : ["different", "losses", "gains"]),
    ...(allMarks.some(mark => mark.test) ? [] : ["tested", "untested"]),
  ];
  controls.show.append(...without(Object.keys(FILTERS), useless).map(name => new Option(words[name], name)));
  for (const name of NAMES) controls[name].previousElementSibling.append(words[name]);
  controls.search.placeholder = words.searchHint;

  const used = matrices.length ? ["noted", "no", ...allMarks.map(mark => mark.state)] : [];
  const states = Object.keys(SYMBOLS).filter(state => used.includes(state));
  document.getElementById("key").append(...states.map(state => span("", symbol(state), words[state])));
  const {commit, hasEdits} = data.source;
  document.getElementById("source").append(commit && say("commit", data.source), hasEdits ? words.edited : "");

  const form = document.querySelector("form");
  form.oninput = onEdit;
  form.onsubmit = event => event.preventDefault();
  onpopstate = readAddress;
  onkeydown = event => {
    if (event.key !== "/" || event.target === controls.search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    controls.search.focus();
    controls.search.select();
  };
}

setUp();
readAddress();
