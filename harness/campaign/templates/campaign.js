// Opens the findings that the address names, and draws their differences and Copy buttons.

const panels = [...document.querySelectorAll(".finding")];
const filled = new Set();

function fillFinding(panel) {
  filled.add(panel);
  const command = panel.querySelector(".command pre");
  command.after(copyButton(command.textContent, command));
  for (const file of panel.querySelectorAll(".file")) {
    // The download holds the bytes themselves, where the listing may show escapes.
    const link = file.querySelector("a");
    const bytes = Uint8Array.from(atob(link.href.split(",")[1]), (character) => character.charCodeAt(0));
    try {
      const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
      link.before(copyButton(text, file.querySelector("pre")));
    } catch {} // no clipboard holds what is not text
  }
  for (const place of panel.querySelectorAll("[data-example]")) {
    const { differences, unlisted } = DATA[place.dataset.example];
    place.append(...differences.map(differenceView));
    if (unlisted > 0) place.append(element("p", "faint", `… ${counted(unlisted, "more difference")}`));
  }
}

trackOpen(panels, "finding");
address.follow((state, arrived) => {
  const linked = panels.find((panel) => panel.id in state); // by its anchor, which works without scripts
  if (linked) return address.change({ finding: linked.dataset.id }, { small: true });
  const open = state.finding?.split(",") ?? [];
  for (const panel of panels) {
    panel.open = open.includes(panel.dataset.id);
    if (panel.open && !filled.has(panel)) fillFinding(panel);
  }
  if (arrived) panels.find((panel) => panel.open)?.scrollIntoView();
});
