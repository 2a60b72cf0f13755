// Draws one difference, with its two sides next to each other.

const SHORT_GROUP = 60;

// Each text as its common start, the marked part that differs, and its common end.
function marked(left, right) {
  const [first, second] = [left, right].map((text) => text.match(/[\p{L}\p{N}_]{1,40}|[^]/gu) ?? []);
  const shorter = Math.min(first.length, second.length);
  let start = 0;
  while (start < shorter && first[start] === second[start]) start += 1;
  let end = 0;
  while (end < shorter - start && first.at(-1 - end) === second.at(-1 - end)) end += 1;
  return [first, second].map((words) => {
    const middle = words.slice(start, words.length - end).join("");
    const isWhole = !first.length || !second.length;
    return [
      words.slice(0, start).join(""),
      middle && !isWhole ? element("mark", "", middle) : middle,
      words.slice(words.length - end).join(""),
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
    element("table", "sides", element("thead", "", heading), element("tbody", "", rows)),
    difference.note && element("p", "faint", difference.note),
  );
}
