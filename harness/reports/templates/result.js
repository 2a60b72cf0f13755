// Draws one result: its causes, each difference, and what the compilers said.

const MOST_EXAMPLE_DIFFERENCES = 3;

function evidenceView(result) {
  return (result.evidence ?? []).map(([heading, text]) => [element("h3", "", heading), element("pre", "", text)]);
}

// The index of a cause's first difference in a result, or -1.
function firstDifference(result, rank) {
  return (result.differences ?? []).findIndex((difference) => difference.cause === rank);
}

function causeList(result, showDifference) {
  const recorded = new Map((result.gaps ?? []).map((gap) => [gap.id, gap]));
  const item = (label, tone, id, title, gap) => {
    const notes = [gap?.blame && "the reference is at fault", gap?.reason].filter(Boolean).join("; ");
    const badge = label && element("span", `badge ${tone}`, label);
    return element("li", "", badge, " ", title, " ", element("code", "faint", id), notes && element("em", "", ` ${notes}`));
  };
  const items = (result.causes ?? []).map((rank) => {
    const { id, title } = DATA.causes[rank];
    const [gap, first] = [recorded.get(id), firstDifference(result, rank)];
    const name = first < 0 ? title : button("link", title, () => showDifference(first));
    recorded.delete(id);
    if (gap?.worse) return item("worse", "bad", id, name, gap);
    return gap ? item("known", "known", id, name, gap) : item(result.gaps && "new", "bad", id, name);
  });
  const closed = [...recorded.values()].map((gap) => item("closed", "fixed", gap.id, gap.closed, gap));
  return element("ul", "", items, closed);
}

function resultView(result, showDifference) {
  const differences = (result.differences ?? []).map((difference) => {
    const view = differenceView(difference);
    const cause = result.causes?.length > 1 && DATA.causes[difference.cause];
    if (cause) view.firstChild.prepend(element("strong", "", cause.title), " ");
    view.tabIndex = -1;
    return view;
  });
  const unlisted = (result.count ?? 0) - differences.length;
  return element(
    "div",
    "",
    element("p", "", element("span", `badge ${result.verdict}`, result.verdict), " ", result.summary),
    causeList(result, showDifference),
    commandView(result.reproduce),
    differences,
    unlisted > 0 && element("p", "faint", `… ${counted(unlisted, "more difference")}`),
    result.abridged && element("p", "faint", "Abridged to keep this page small; the command above shows more."),
    evidenceView(result),
    element("p", "faint", `Comparison: ${result.comparison ?? "exact"}`),
    result.normalised && element("p", "faint", `Normalised: ${result.normalised}`),
  );
}

function exampleView(rank, actions) {
  const cause = DATA.causes[rank];
  const program = DATA.programs[cause.program];
  const result = program.results[cause.phase];
  const own = (result.differences ?? []).filter((difference) => difference.cause === rank);
  const rest = own.length - MOST_EXAMPLE_DIFFERENCES;
  return [
    element("p", "", "Smallest example: ", element("code", "", program.name), " ", actions),
    own.slice(0, MOST_EXAMPLE_DIFFERENCES).map(differenceView),
    rest > 0 && element("p", "faint", `… ${counted(rest, "more difference")} of this cause in this program`),
    evidenceView(result).flat(),
    commandView(result.reproduce),
  ];
}
