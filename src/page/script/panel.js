// Turns each inert panel into tabs. A listing is drawn when it comes near the screen, or before printing.

import { all, followPointer, make, mark, prose, set } from "./dom.js";
import { draw, linesOf, reserve } from "./listing.js";
import { followSource, lightSource } from "./source.js";

/** @typedef {import("./listing.js").Row} Row */

const STORAGE_KEY = "mdbook-scala-view";

/** @type {((view: string | null) => void)[]} How each panel switches to a view. */
const switches = [];

/** @type {Map<Element, () => void>} How to draw each view that has not been drawn. */
const undrawn = new Map();

/** @param {Element} view */
function drawOnce(view) {
  undrawn.get(view)?.();
  undrawn.delete(view);
}

const nearScreen = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && drawOnce(entry.target)),
  { rootMargin: "100% 0px" },
);

/**
 * The reader's tab. A browser may refuse storage, and then the choice lasts for this page.
 * @param {string} [choice]
 */
function remembered(choice) {
  try {
    if (choice) localStorage.setItem(STORAGE_KEY, choice);
    return localStorage.getItem(STORAGE_KEY);
  } catch {
    return null;
  }
}

/** @type {(panel: HTMLElement, index: number) => void} */
function enhance(panel, index) {
  const { title = "", wrapper } = panel.dataset;
  const views = all(panel, ".ms-view");
  panel.classList.add("ms-ready");
  set(panel, { role: "group", "aria-label": title });
  // mdBook turns the page on Left and Right.
  panel.addEventListener("keydown", (event) => /Left|Right/.test(event.key) && event.stopPropagation());
  if (!views.length) return showMessage(panel, title);

  const hint = wrapper
    ? `The object \`${wrapper}\` is not in the source: mdbook-scala wraps loose statements in it.`
    : "Point at a line, here or in the source, to see what belongs to it.";
  const help = make("div", { class: "ms-help", "aria-live": "polite" }, ...prose(hint));
  const tabs = tabList(panel, views, `mdbook-scala-${index}`);
  panel.prepend(make("div", { class: "ms-bar" }, toggle(panel, title), tabs, copyButton(panel)));
  panel.append(help);
  link(panel, views, (text) => help.replaceChildren(...prose(text || hint)));
}

/** @type {(panel: HTMLElement, title: string) => void} */
function showMessage(panel, title) {
  const [message] = all(panel, ".ms-message");
  message.append(message.dataset.text ?? "");
  message.tabIndex = 0;
  panel.prepend(make("div", { class: "ms-bar" }, make("span", { class: "ms-title" }, title)));
}

/** @type {(panel: HTMLElement, title: string) => HTMLElement} */
function toggle(panel, title) {
  const button = make("button", { class: "ms-title", "aria-expanded": `${!("collapsed" in panel.dataset)}` }, title);
  button.onclick = () => set(button, { "aria-expanded": `${!panel.toggleAttribute("data-collapsed")}` });
  return button;
}

/** @type {(panel: HTMLElement, views: HTMLElement[], id: string) => HTMLElement} */
function tabList(panel, views, id) {
  const names = views.map((view) => view.dataset.view ?? "");
  const tabs = names.map((name, index) => {
    const tab = make("button", { role: "tab", id: `${id}-${index}-tab`, "aria-controls": `${id}-${index}` }, name);
    set(views[index], { role: "tabpanel", id: `${id}-${index}`, "aria-labelledby": tab.id });
    tab.onclick = () => choose(index);
    tab.onkeydown = (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined || event.altKey) return;
      event.preventDefault();
      choose((next + names.length) % names.length);
    };
    return tab;
  });
  /** @param {number} chosen */
  const open = (chosen) => tabs.forEach((tab, index) => {
    views[index].hidden = index !== chosen;
    set(tab, { "aria-selected": `${index === chosen}`, tabindex: index === chosen ? "0" : "-1" });
  });
  /** @param {number} index */
  const choose = (index) => {
    const { top } = panel.getBoundingClientRect();
    remembered(names[index]);
    for (const show of switches) show(names[index]);
    drawOnce(views[index]);
    // The panels above have changed height, and this one should stay under the pointer.
    scrollBy(0, panel.getBoundingClientRect().top - top);
    tabs[index].focus();
  };
  open(0);
  switches.push((name) => name && names.includes(name) && open(names.indexOf(name)));
  return make("div", { role: "tablist", "aria-label": "Views" }, ...tabs);
}

/** @param {HTMLElement} panel */
function copyButton(panel) {
  const button = make("button", { class: "ms-copy", "aria-live": "polite" }, "Copy");
  button.onclick = async () => {
    const text = all(panel, ".ms-view:not([hidden]) .ms-pane").map((pane) => `${linesOf(pane).join("\n")}\n`).join("\n");
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Not allowed";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
  return button;
}

/**
 * Joins the lines of the author's block to the rows of the listings, in both directions.
 * @type {(panel: HTMLElement, views: HTMLElement[], say: (help?: string) => void) => void}
 */
function link(panel, views, say) {
  const code = all(panel.previousElementSibling ?? panel, ":scope > code")[0];
  /** @param {number} [line] */
  const light = (line) => {
    if (code) lightSource(code, line);
    /** @type {Row[]} */
    const rows = all(panel, ".ms-row");
    mark(panel, "ms-lit", rows.filter((row) => line && row.source === line));
  };
  if (code) followSource(code, (line) => {
    light(line);
    for (const pane of all(panel, ".ms-pane")) reveal(pane, all(pane, ".ms-lit"));
  });
  for (const view of views) {
    const panes = all(view, ".ms-pane");
    panes.forEach(reserve);
    nearScreen.observe(view);
    undrawn.set(view, () => panes.forEach((pane) => {
      draw(pane, view.dataset.view ?? "", JSON.parse(panel.dataset.notes ?? ""));
      followRows(pane, (row) => {
        light(row?.source);
        mark(panel, "ms-current", [row]);
        mark(panel, "ms-target", [row?.jump]);
        say(row?.help);
      });
    }));
  }
}

/** @type {(pane: HTMLElement, point: (row?: Row) => void) => void} */
function followRows(pane, point) {
  const rows = () => all(pane, ".ms-row").filter((row) => row.offsetHeight && row.textContent);
  /** @param {MouseEvent} event */
  const rowAt = (event) => all(pane, ".ms-row").find((row) => event.composedPath().includes(row));
  followPointer(pane, rows, rowAt, (row, byKey) => {
    point(row);
    if (row && byKey) reveal(pane, [row]);
  });
}

/**
 * Scrolls a pane, and never the page, until one of these rows shows.
 * @type {(pane: HTMLElement, rows: HTMLElement[]) => void}
 */
function reveal(pane, rows) {
  const tops = rows.filter((row) => row.offsetHeight).map((row) => row.offsetTop - pane.scrollTop);
  if (tops.length && !tops.some((top) => top >= 0 && top < pane.clientHeight - 20)) {
    pane.scrollTop += tops[0] - pane.clientHeight / 3;
  }
}

// print.html has a copy of this script for each chapter. The first finds every panel, and the others find none.
all(document, ".mdbook-scala:not(.ms-ready)").forEach(enhance);
const favourite = remembered();
for (const show of switches) show(favourite);
addEventListener("beforeprint", () => all(document, ".ms-view:not([hidden])").forEach(drawOnce));
