// The list of causes. Being the last script, it also draws the whole page from its address.

const panels = [...document.querySelectorAll(".cause")];
const openAtFirst = panels.filter((panel) => panel.open).map((panel) => panel.dataset.id);

function fillPanel(panel) {
  const { id } = panel.dataset;
  const rank = ranks.get(id);
  const cause = DATA.causes[rank];
  const actions = [
    button("", "Open it", () => openResult(DATA.programs[cause.program], cause.phase, rank)),
    " ",
    button("", "List its programs", () => setFilters({ cause: id })),
  ];
  panel.querySelector(".example").append(...exampleView(rank, actions).flat().filter(Boolean));
  if (cause.explain && !panel.querySelector(".answer")) {
    const offer = element("p", "faint", "To find the functions of the two compilers that lie behind it:");
    panel.append(element("div", "explain", offer, commandView(cause.explain)));
  }
}

function drawCauses(state) {
  const open = state.open?.split(",") ?? openAtFirst;
  for (const panel of panels) {
    panel.open = open.includes(panel.dataset.id);
    if (panel.open && !panel.querySelector(".example").firstChild) fillPanel(panel);
    if (panel.open || state.causes) panel.hidden = false;
  }
  if (state.causes) byId("all-causes")?.remove();
}

trackOpen(panels, "open", "none");
byId("all-causes")?.addEventListener("click", () => {
  const first = document.querySelector(".cause[hidden] summary");
  address.change({ causes: "all" }, { small: true });
  first?.focus();
});
address.follow((state, arrived) => {
  drawCauses(state);
  drawMatrix(state);
  if (arrived && Object.values(applied).some(Boolean)) byId("programs").scrollIntoView();
  else if (arrived && state.open) panels.findLast((panel) => panel.open)?.scrollIntoView({ block: "nearest" });
  drawResult(state);
});
