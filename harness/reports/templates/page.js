"use strict";

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);

// Children become text nodes, never markup. Absent ones are passed over.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

function button(className, label, action) {
  const node = element("button", className, label);
  node.addEventListener("click", action);
  return node;
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// All that a reader chooses is kept after the `#`, and a page is drawn from that alone.
const address = {
  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
  // An empty value removes its key. A small step takes no place of its own in the history.
  change(values, { small = false } = {}) {
    const kept = Object.entries({ ...this.read(), ...values }).filter(([, value]) => value);
    const hash = `${new URLSearchParams(kept)}`.replace(/%2F|%3A|%2C/g, decodeURIComponent);
    if (hash !== location.hash.slice(1)) history[small ? "replaceState" : "pushState"](null, "", `#${hash}`);
    this.draw(this.read(), false);
  },
  // `draw` is also told whether the reader came by a link, a reload, Back or Forward.
  follow(draw) {
    this.draw = draw;
    addEventListener("hashchange", () => draw(this.read(), true));
    addEventListener("pageshow", () => draw(this.read(), false));
    draw(this.read(), true);
  },
};

// Keeps in the address, under `key`, the names of the panels that are open.
function trackOpen(panels, key, none = "") {
  for (const panel of panels) {
    panel.querySelector("summary").addEventListener("click", (event) => {
      event.preventDefault();
      const open = panels.filter((each) => each.open !== (each === panel));
      address.change({ [key]: open.map((each) => each.dataset.id).join(",") || none });
    });
  }
}

function copyButton(text, shown) {
  const copy = button("copy", "Copy", async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(shown);
      copy.textContent = "Selected: press Ctrl+C";
    }
    setTimeout(() => (copy.textContent = "Copy"), 3000);
  });
  copy.setAttribute("aria-live", "polite");
  return copy;
}

function commandView(command) {
  if (!command) return null;
  const shown = element("pre", "", command);
  return element("div", "command", shown, copyButton(command, shown));
}

// A link to a section only scrolls, so that it loses nothing of the address.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const section = byId(link.hash.slice(1));
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  });
}

const scheme = document.documentElement.style;
byId("theme").addEventListener("click", () => {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  scheme.colorScheme = (scheme.colorScheme || preferred) === "dark" ? "light" : "dark";
  try {
    sessionStorage.scheme = scheme.colorScheme;
  } catch {} // a sandboxed page has no storage
});
try {
  scheme.colorScheme = sessionStorage.scheme ?? "";
} catch {}
