// Draws one difference, with its two sides next to each other.

const SHORT_GROUP = 60;
const TELLING_LENGTH = 12; // of text that two sides would hardly share by chance

// How many words of each side come before the end that they share.
function differingWords(first, second) {
  // Texts that were cut to one width end at different places, so one end need only begin the other.
  const rest = (words, skipped) => words.slice(skipped).join("").replace(/…$/, "");
  const isCut = first.at(-1) === "…" || second.at(-1) === "…";
  for (let total = 1; isCut && total < 40; total += 1) {
    for (let left = 0; left <= total; left += 1) {
      const [short, long] = [rest(first, left), rest(second, total - left)].sort((a, b) => a.length - b.length);
      if (short.length >= TELLING_LENGTH && long.startsWith(short)) return [left, total - left];
    }
  }
  let end = 0;
  while (end < Math.min(first.length, second.length) && first.at(-1 - end) === second.at(-1 - end)) end += 1;
  return [first.length - end, second.length - end];
}

// Each text as its common start, the marked part that differs, and its common end.
function marked(left, right) {
  if (!left || !right || left === right) return [left, right];
  const sides = [left, right].map((text) => text.match(/[\p{L}\p{N}_]{1,40}|[^]/gu));
  let start = 0;
  while (sides[0][start] === sides[1][start]) start += 1;
  const lengths = differingWords(...sides.map((words) => words.slice(start)));
  return sides.map((words, side) => {
    const middle = words.slice(start, start + lengths[side]).join("");
    return [
      words.slice(0, start).join(""),
      middle && element("mark", "", middle),
      words.slice(start + lengths[side]).join(""),
    ];
  });
}

// A piece of a dump, with a line for each bracketed value of a group that is too long for one.
function indented(dump) {
  const words = dump.match(/"(?:\\.|[^"\\])*"?|\s+|[()[\]{}]|[^\s"()[\]{}]+/g) ?? [];
  const open = [{ text: "" }];
  const close = (bracket) => {
    const { text } = open.pop();
    const isShort = text.length <= SHORT_GROUP;
    open.at(-1).text += text.replaceAll("\n", isShort ? " " : "\n  ") + bracket;
  };
  for (const word of words) {
    const group = open.at(-1);
    if ("([{".includes(word)) {
      // The line starts at the value's key, if it has one.
      if (open.length > 1) group.text = group.text.replace(/ ((?::[\w-]+|"\w+" ?:) ?)?$/, "\n$1");
      open.push({ text: word });
    } else if (")]}".includes(word) && open.length > 1) close(word);
    else group.text += word.trim() ? word : " ";
  }
  while (open.length > 1) close("");
  return open[0].text;
}

function pairView([left, right = left]) {
  const cells = marked(left, right).map((side) => element("td", "", side));
  return element("tr", left === right ? "same" : "differs", cells);
}

// What a folded row stands for. Values that were kept from one side alone take the whole width.
function hiddenRows(hidden, labels) {
  const sides = [0, 1].filter((side) => hidden.some((pair) => pair[side]));
  if (sides.length === 2) return hidden.map((pair) => pairView(pair.map(indented)));
  const text = hidden.map((pair) => indented(pair[sides[0]])).join("\n");
  const cell = element("td", "", element("em", "", `${labels[sides[0]]}:\n`), text);
  cell.colSpan = 2;
  return [element("tr", "", cell)];
}

// In one column, a run of rows that differ is read as all of one side and then all of the other.
function orderSides(body) {
  let run = 0;
  for (const row of body.rows) {
    const differs = row.classList.contains("differs");
    if (!differs) run += 2;
    for (const cell of row.cells) cell.style.order = differs ? run + cell.cellIndex : run;
  }
  return body;
}

function makeFoldable(row, hidden, labels) {
  let inside = null;
  const isFolded = (cell, side) => row.className === "same" || hidden[0][side];
  const toggles = [...row.cells].filter(isFolded).map((cell, index) => {
    const toggle = element("button", "fold", [...cell.childNodes]);
    toggle.ariaExpanded = false;
    if (index && row.className === "same") toggle.tabIndex = -1;
    toggle.addEventListener("click", turn);
    cell.append(toggle);
    return toggle;
  });
  function turn() {
    const opens = !inside?.[0].isConnected;
    inside ??= hiddenRows(hidden, labels);
    for (const each of inside) each.classList.add("unfolded");
    if (opens) row.after(...inside);
    else for (const each of inside) each.remove();
    for (const toggle of toggles) toggle.ariaExpanded = opens;
    orderSides(row.parentNode);
  }
}

function differenceView(difference) {
  const labels = difference.labels ?? ["reference", "candidate"];
  const values = [difference.reference ?? "(nothing)", difference.candidate ?? "(nothing)"];
  const view = difference.view ?? [];
  // A move, or a change below the rows that are drawn, shows only in the values.
  const isVisible = view.some((row) => row.length === 2);
  const rows = [...view, ...(isVisible ? [] : [values])].map(pairView);
  for (const [index, hidden] of difference.folds ?? []) makeFoldable(rows[index], hidden, labels);
  const heading = element("tr", "", labels.map((label) => element("th", "", label)));
  const line = difference.line && element("span", "line-number", `line ${difference.line}`);
  return element(
    "div",
    "difference",
    element("p", "", element("span", "badge", difference.kind), " ", element("code", "", difference.path)),
    line && element("pre", "", line, difference.source_line),
    difference.note && element("p", "faint", difference.note),
    element("table", "sides", element("thead", "", heading), orderSides(element("tbody", "", rows))),
  );
}
