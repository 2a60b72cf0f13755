// The open result, and the ways to the next difference and the next result.

const dialog = byId("result");
const addressOf = (program, phase) => `${program.name}::${DATA.phases[phase]}`;
const programsByName = new Map(DATA.programs.map((program) => [program.name, program]));
let opened = null; // { name, program, phase, differences, current }

// It opens at the first difference of the cause with this rank, if one is given.
function openResult(program, phase, rank) {
  const first = rank === undefined ? -1 : firstDifference(program.results[phase], rank);
  address.change({ result: addressOf(program, phase), difference: first > 0 && first + 1 }, { small: dialog.open });
}

function closeResult() {
  address.change({ result: "", difference: "" });
}

function showDifference(index) {
  if (!opened.differences[index]) return;
  opened.current = null;
  address.change({ difference: index + 1 }, { small: true });
}

function findResult(name) {
  for (const [phase, phaseName] of DATA.phases.entries()) {
    const program = name.endsWith(`::${phaseName}`) && programsByName.get(name.slice(0, -phaseName.length - 2));
    if (program && program.results[phase]) return { name, program, phase };
  }
  return null;
}

function drawResult(state) {
  if (opened?.name !== state.result) {
    const before = opened;
    opened = findResult(state.result ?? "");
    if (!opened) {
      dialog.close();
      if (before && !document.activeElement.closest(".cause")) focusCell(before.program, before.phase);
    } else {
      byId("result-name").textContent = opened.name;
      byId("result-body").replaceChildren(resultView(opened.program.results[opened.phase], showDifference));
      opened.differences = [...dialog.querySelectorAll(".difference")];
      if (!dialog.open) dialog.showModal();
      byId("result-body").focus({ preventScroll: true });
      dialog.scrollTop = 0;
    }
  }
  byId("missing").hidden = !state.result || Boolean(opened);
  byId("missing").textContent = state.result && !opened ? `This run has no result ${state.result}.` : "";
  if (opened) drawSteps(parseInt(state.difference));
}

function drawSteps(number) {
  const { differences } = opened;
  const current = differences[number - 1] ? number - 1 : 0;
  if (current !== opened.current) {
    differences.forEach((view, index) => view.classList.toggle("current", index === current));
    if (number && differences.length) {
      dialog.style.scrollPaddingTop = `${dialog.firstElementChild.offsetHeight + 8}px`;
      if (!document.activeElement.closest("#steps")) differences[current].focus({ preventScroll: true });
      differences[current].scrollIntoView();
    }
  }
  opened.current = current;
  byId("differences").hidden = differences.length < 2;
  byId("position").textContent = `difference ${current + 1} of ${differences.length}`;
  // A button that is really disabled would drop the focus.
  byId("previous-difference").ariaDisabled = current === 0;
  byId("next-difference").ariaDisabled = current >= differences.length - 1;
  byId("previous-result").ariaDisabled = !neighbour(-1);
  byId("next-result").ariaDisabled = !neighbour(1);
}

// The nearest result with a cause among those that the filters let through.
function neighbour(step) {
  const width = DATA.phases.length;
  const start = DATA.programs.indexOf(opened.program) * width + opened.phase;
  const listed = new Set(matching);
  for (let at = start + step; at >= 0 && at < DATA.programs.length * width; at += step) {
    const [program, phase] = [DATA.programs[Math.floor(at / width)], at % width];
    const result = program.results[phase];
    if (result?.causes && listed.has(program) && isWanted(result, phase)) return [program, phase];
  }
  return null;
}

function stepResult(step) {
  const found = neighbour(step);
  if (found) openResult(...found, chosenCause());
}

const steps = [
  ["previous-difference", "p", () => showDifference(opened.current - 1)],
  ["next-difference", "n", () => showDifference(opened.current + 1)],
  ["previous-result", "[", () => stepResult(-1)],
  ["next-result", "]", () => stepResult(1)],
];
for (const [id, key, action] of steps) {
  byId(id).addEventListener("click", action);
  byId(id).title = `Key: ${key}`;
  document.addEventListener("keydown", (event) => {
    if (opened && event.key === key && !event.metaKey && event.ctrlKey === event.altKey) action();
  });
}
byId("close").addEventListener("click", closeResult);
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  closeResult();
});
dialog.addEventListener("close", () => opened && !dialog.open && closeResult());
