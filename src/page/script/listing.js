// Draws one listing: its rows, notes, folds and jumps.

import { all, make, set, span } from "./dom.js";
import { highlight, INSTRUCTION } from "./highlight.js";
import { explain } from "./opcodes.js";

/**
 * What `pane.rs` says about the rows, by their index.
 * @typedef {object} Marks
 * @property {number[]} source The line of the author's block, or 0.
 * @property {Record<number, number[]>} notes
 * @property {[start: number, end: number, kind: string, names: string][]} folds
 * @property {number[]} differs The rows that the compared target lacks.
 */

/** @typedef {Record<number, [title: string, text: string]>} Notes */

/** @typedef {HTMLElement & { source?: number, help?: string, jump?: Row }} Row */

/** @type {(pane: HTMLElement) => Marks} */
const marksOf = (pane) => JSON.parse(pane.dataset.marks ?? "");

/** @param {HTMLElement} pane */
export const linesOf = (pane) => (pane.dataset.text ?? "").split(/[\n\t]/);

/**
 * Gives a pane its final height before it is drawn, so that the page does not move later.
 * @param {HTMLElement} pane
 */
export function reserve(pane) {
  /** @type {number[]} */
  const heights = linesOf(pane).map((text) => (text ? 1 : 0.5));
  for (const [start, end] of marksOf(pane).folds) heights.fill(0, start, end)[start] = 1;
  pane.style.setProperty("--rows", `${heights.reduce((sum, height) => sum + height)}`);
}

/** @type {(pane: HTMLElement, view: string, notes: Notes) => void} */
export function draw(pane, view, notes) {
  const marks = marksOf(pane);
  const lines = linesOf(pane);
  const rows = lines.map((text, index) => {
    /** @type {Row} */
    const row = make("div", { class: "ms-row" }, ...highlight(text, view));
    const own = (marks.notes[index] ?? []).map((note) => notes[note]);
    row.append(...own.map(([title]) => make("span", { class: "ms-note", "data-note": title })));
    return Object.assign(row, { source: marks.source[index], help: own.map(([, help]) => help).join(" ") });
  });
  for (const index of marks.differs) rows[index].classList.add("ms-differs");
  if (view === "Bytecode") explainInstructions(lines, rows);
  const body = make("div", { class: "ms-rows" });
  for (const row of rows) body.append(row);
  for (const [start, end, kind, names] of marks.folds) {
    fold(rows.slice(start, end), lines[start].search(/\S/), kind, names);
  }
  dropRepeatedBadges(body);
  pane.append(body);
}

/**
 * Every member keeps its badge. Inside their bodies, one badge of a kind is enough, and pointing still explains the rest.
 * @param {HTMLElement} body
 */
function dropRepeatedBadges(body) {
  const seen = new Set();
  for (const badge of all(body, ":scope > .ms-row > .ms-note")) {
    if (seen.has(badge.dataset.note) && /^ {5}/.test(badge.parentElement?.textContent ?? "")) badge.remove();
    seen.add(badge.dataset.note);
  }
}

/** @type {(lines: string[], rows: Row[]) => void} */
function explainInstructions(lines, rows) {
  /** @type {Record<string, number>} The row of each offset in the current method. */
  let offsets = {};
  const methods = lines.map((text, index) => {
    const [, , offset, opcode] = INSTRUCTION.exec(text) ?? [];
    if (offset === "0") offsets = {};
    if (opcode) {
      offsets[offset] = index;
      rows[index].help = `\`${opcode}\` · ${explain(opcode)} ${rows[index].help}`;
    }
    return offsets;
  });
  lines.forEach((text, index) => {
    const offset = /^ +(?:-?\d+|default): (?:(?:if|goto)\w* +)?(\d+)$/.exec(text)?.[1] ?? "";
    const target = methods[index][offset];
    if (!target) return;
    const row = rows[index];
    row.jump = rows[target];
    row.jump.classList.add("ms-label");
    row.dataset.jump = target > index ? "↓" : "↑";
    row.help += ` Target: \`${lines[target].trim().replace(/ +/g, " ")}\``;
  });
}

/** @type {(rows: Row[], indent: number, kind: string, names: string) => void} */
function fold(rows, indent, kind, names) {
  const label = make("button", { class: "ms-row ms-fold", "aria-expanded": "false" }, kind && span("kind", kind), " ", names);
  const inside = make("div", { hidden: "" });
  label.style.setProperty("--indent", `${indent}ch`);
  label.classList.toggle("ms-differs", rows.some((row) => row.matches(".ms-differs")));
  label.onclick = () => set(label, { "aria-expanded": `${!inside.toggleAttribute("hidden")}` });
  rows[0].before(label, inside);
  for (const row of rows) inside.append(row);
}
