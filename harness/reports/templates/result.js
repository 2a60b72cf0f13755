// Draws one result: its causes, each difference side by side, and what the compilers said.

const MOST_EXAMPLE_DIFFERENCES = 3;

// Each text as its common start, the marked part that differs, and its common end.
function marked(left, right) {
  const [first, second] = [left, right].map((text) => text.match(/[\p{L}\p{N}_]+|[^]/gu) ?? []);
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

function sidesView(labels, rows) {
  const heading = element("tr", "", labels.map((label) => element("th", "", label)));
  const body = rows.map(([left, right]) =>
    element("tr", left === right ? "" : "differs", marked(left, right).map((side) => element("td", "", side))),
  );
  return element("table", "sides", element("thead", "", heading), element("tbody", "", body));
}

function differenceView(difference) {
  const values = [difference.reference ?? "(nothing)", difference.candidate ?? "(nothing)"];
  const line = difference.line && element("span", "line-number", `line ${difference.line}`);
  return element(
    "div",
    "difference",
    element("p", "", element("span", "badge", difference.kind), " ", element("code", "", difference.path)),
    line && element("pre", "", line, difference.source_line),
    sidesView(difference.labels, difference.view?.length ? difference.view : [values]),
    difference.note && element("p", "faint", difference.note),
  );
}

function evidenceView(result) {
  return (result.evidence ?? []).flatMap(([heading, text]) => [element("h3", "", heading), element("pre", "", text)]);
}

function commandView(result) {
  if (!result.reproduce) return null;
  const command = element("pre", "", result.reproduce);
  const copy = element("button", "", "Copy");
  copy.addEventListener("click", () => {
    getSelection().selectAllChildren(command);
    navigator.clipboard?.writeText(result.reproduce);
  });
  return element("div", "command", command, copy);
}

function causeList(result) {
  const recorded = new Map((result.gaps ?? []).map((gap) => [gap.id, gap]));
  const item = (label, tone, id, title, gap) => {
    const notes = [gap?.blame && "the reference is at fault", gap?.reason].filter(Boolean).join("; ");
    const badge = label && element("span", `badge ${tone}`, label);
    return element("li", "", badge, ` ${title} `, element("code", "faint", id), notes && element("em", "", ` ${notes}`));
  };
  const items = (result.causes ?? []).map((rank) => {
    const { id, title } = DATA.causes[rank];
    const gap = recorded.get(id);
    recorded.delete(id);
    return gap ? item("known", "known", id, title, gap) : item(result.gaps && "new", "bad", id, title);
  });
  const closed = [...recorded.values()].map((gap) => item("closed", "fixed", gap.id, gap.closed, gap));
  return element("ul", "", items, closed);
}

function resultView(result) {
  const differences = result.differences ?? [];
  const unlisted = (result.count ?? 0) - differences.length;
  return element(
    "div",
    "",
    element("p", "", element("span", `badge ${result.verdict}`, result.verdict), " ", result.summary),
    causeList(result),
    differences.map(differenceView),
    unlisted > 0 && element("p", "faint", `… ${counted(unlisted, "more difference")}`),
    result.abridged && element("p", "faint", "Abridged to keep this page small; the command below shows more."),
    evidenceView(result),
    element("p", "faint", `Comparison: ${result.comparison ?? "exact"}`),
    result.normalised && element("p", "faint", `Normalised: ${result.normalised}`),
    commandView(result),
  );
}

function exampleView(cause, actions) {
  const program = DATA.programs[cause.program];
  const result = program.results[cause.phase];
  const all = result.differences ?? [];
  const own = result.causes.length > 1 ? all.filter((difference) => difference.title === cause.title) : all;
  return element(
    "div",
    "",
    element("p", "", "Smallest example: ", element("code", "", program.name), " ", actions),
    own.slice(0, MOST_EXAMPLE_DIFFERENCES).map(differenceView),
    evidenceView(result),
    commandView(result),
  );
}
