// The matrix of programs and phases, a page at a time, with its filters and keys.

const PAGE_ROWS = 100;
const byId = (id) => document.getElementById(id);
const filters = { name: byId("name"), phase: byId("phase"), verdict: byId("verdict"), cause: byId("cause") };
const matrix = byId("matrix").tBodies[0];
let matching = [];
let firstRow = 0;

function button(className, label, action) {
  const node = element("button", className, label);
  node.addEventListener("click", action);
  return node;
}

function openResult(program, phase) {
  byId("result-name").textContent = `${program.name}::${DATA.phases[phase]}`;
  byId("result-body").replaceChildren(resultView(program.results[phase]));
  byId("result").showModal();
  byId("result").scrollTop = 0;
}

function applyFilters() {
  const words = filters.name.value.toLowerCase().split(" ");
  const [phase, verdict, cause] = [filters.phase.value, filters.verdict.value, filters.cause.value];
  const isWanted = (result, index) =>
    result &&
    (!phase || DATA.phases[index] === phase) &&
    (!verdict || result.verdict === verdict || (verdict === "failing" && !DATA.passing.includes(result.verdict))) &&
    (!cause || result.causes?.includes(Number(cause)));
  matching = DATA.programs.filter(
    (program) => words.every((word) => program.name.toLowerCase().includes(word)) && program.results.some(isWanted),
  );
  showPage(0);
}

function setFilters(values) {
  for (const [name, control] of Object.entries(filters)) control.value = values[name] ?? "";
  applyFilters();
  byId("programs").scrollIntoView();
  matrix.querySelector("button")?.focus({ preventScroll: true });
}

function rowView(program) {
  const cells = program.results.map((result, phase) => {
    if (!result) return element("td");
    const cell = button(`badge ${result.verdict}`, result.verdict, () => openResult(program, phase));
    cell.tabIndex = -1;
    return element("td", "", cell);
  });
  const name = element("th", "mono", program.name);
  name.scope = "row";
  return element("tr", "", name, cells);
}

function showPage(start) {
  firstRow = start;
  const rows = matching.slice(start, start + PAGE_ROWS);
  matrix.replaceChildren(...rows.map(rowView));
  if (rows.length) matrix.querySelector("button").tabIndex = 0;
  const range = matching.length > PAGE_ROWS ? `${start + 1} to ${start + rows.length} of ` : "";
  byId("shown").textContent = range + counted(matching.length, "program");
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + PAGE_ROWS >= matching.length;
}

// The matrix is one stop for Tab. Moving past the edge of a page turns it.
function moveFocus(event) {
  const steps = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    PageUp: [-20, 0],
    PageDown: [20, 0],
    Home: [-Infinity, 0],
    End: [Infinity, 0],
  };
  if (!steps[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [down, right] = steps[event.key];
  const cell = event.target.closest("td");
  const row = Math.max(0, Math.min(matching.length - 1, firstRow + cell.parentNode.sectionRowIndex + down));
  const column = Math.max(1, Math.min(DATA.phases.length, cell.cellIndex + right));
  if (row < firstRow || row >= firstRow + PAGE_ROWS) showPage(row - (row % PAGE_ROWS));
  const target = matrix.rows[row - firstRow];
  (target.cells[column].firstChild ?? target.querySelector("button")).focus();
}

function showExample(details) {
  if (!details.open || details.children.length > 1) return;
  const { rank } = details.dataset;
  const cause = DATA.causes[rank];
  const actions = [
    button("", "Open it", () => openResult(DATA.programs[cause.program], cause.phase)),
    " ",
    button("", "List its programs", () => setFilters({ cause: rank })),
  ];
  details.append(exampleView(cause, actions));
}

DATA.causes.forEach((cause, rank) => {
  filters.cause.append(new Option(`${cause.id} ${DATA.phases[cause.phase]}: ${cause.title.slice(0, 90)}`, rank));
});
for (const details of document.querySelectorAll(".cause")) {
  details.addEventListener("toggle", () => showExample(details));
  showExample(details);
}
for (const badge of document.querySelectorAll("#parity button")) {
  badge.addEventListener("click", () => setFilters(badge.dataset));
}
byId("all-causes")?.addEventListener("click", (event) => {
  const hidden = document.querySelectorAll(".cause[hidden]");
  for (const details of hidden) details.hidden = false;
  hidden[0].querySelector("summary").focus();
  event.target.hidden = true;
});
byId("filters").addEventListener("input", applyFilters);
byId("clear").addEventListener("click", () => setFilters({}));
byId("previous").addEventListener("click", () => showPage(firstRow - PAGE_ROWS));
byId("next").addEventListener("click", () => showPage(firstRow + PAGE_ROWS));
matrix.addEventListener("keydown", moveFocus);
matrix.addEventListener("focusin", (event) => {
  matrix.querySelector("[tabindex='0']").tabIndex = -1;
  event.target.tabIndex = 0;
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === filters.name || byId("result").open) return;
  event.preventDefault();
  filters.name.focus();
});
applyFilters();
