// The matrix of programs and phases, a page at a time, with its filters and keys.

const PAGE_ROWS = 100;
const filters = { name: byId("name"), phase: byId("phase"), verdict: byId("verdict"), cause: byId("cause") };
const matrix = byId("matrix").tBodies[0];
const ranks = new Map(DATA.causes.map((cause, rank) => [cause.id, rank]));
let applied = null; // the filters' values
let matching = [];
let firstRow = 0;

function chosenCause() {
  return ranks.get(filters.cause.value);
}

function isWanted(result, index) {
  const { phase, verdict, cause } = applied;
  return (
    result &&
    (!phase || DATA.phases[index] === phase) &&
    (!verdict || result.verdict === verdict || (verdict === "failing" && !DATA.passing.includes(result.verdict))) &&
    (!cause || result.causes?.includes(ranks.get(cause)))
  );
}

function drawMatrix(state) {
  for (const [name, control] of Object.entries(filters)) {
    if (control.value !== (state[name] ?? "")) control.value = state[name] ?? "";
    if (control.selectedIndex < 0) control.value = ""; // the address is from another run
  }
  const values = filterValues();
  const isNew = JSON.stringify(values) !== JSON.stringify(applied);
  if (isNew) {
    applied = values;
    const words = values.name.toLowerCase().split(" ");
    matching = DATA.programs.filter(
      (program) => words.every((word) => program.name.toLowerCase().includes(word)) && program.results.some(isWanted),
    );
  }
  const page = Math.max(1, Math.min(parseInt(state.page) || 1, Math.ceil(matching.length / PAGE_ROWS)));
  if (isNew || firstRow !== (page - 1) * PAGE_ROWS) showPage((page - 1) * PAGE_ROWS);
}

function filterValues() {
  return Object.fromEntries(Object.entries(filters).map(([name, control]) => [name, control.value]));
}

function setFilters(values) {
  address.change({ name: "", phase: "", verdict: "", cause: "", page: "", ...values });
  byId("programs").scrollIntoView();
  matrix.querySelector("button")?.focus({ preventScroll: true });
}

function turnTo(row, how) {
  address.change({ page: row >= PAGE_ROWS && Math.floor(row / PAGE_ROWS) + 1 }, how);
}

function focusCell(program, phase) {
  matrix.rows[matching.indexOf(program) - firstRow]?.cells[phase + 1].firstChild.focus();
}

function rowView(program) {
  const cells = program.results.map((result, phase) => {
    if (!result) return element("td");
    const cell = button(`badge ${result.verdict}`, result.verdict, () => openResult(program, phase, chosenCause()));
    cell.dataset.phase = DATA.phases[phase];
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
  if (row < firstRow || row >= firstRow + PAGE_ROWS) turnTo(row, { small: true });
  const target = matrix.rows[row - firstRow];
  (target.cells[column].firstChild ?? target.querySelector("button")).focus();
}

for (const { id, phase, title } of DATA.causes) {
  filters.cause.append(new Option(`${id} ${DATA.phases[phase]}: ${title.slice(0, 90)}`, id));
}
for (const badge of document.querySelectorAll("#parity button")) {
  badge.addEventListener("click", () => setFilters(badge.dataset));
}
byId("filters").addEventListener("input", (event) => {
  // A whole search is one step back, and not each of its letters.
  const small = event.target === filters.name && Boolean(applied.name);
  address.change({ ...filterValues(), page: "" }, { small });
});
byId("clear").addEventListener("click", () => setFilters({}));
byId("previous").addEventListener("click", () => turnTo(firstRow - PAGE_ROWS));
byId("next").addEventListener("click", () => turnTo(firstRow + PAGE_ROWS));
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
