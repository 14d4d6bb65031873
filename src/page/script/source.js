// The lines of the author's block. Its markup stays as mdBook made it, so a line is lit by a band of background.

import { followPointer } from "./dom.js";

/**
 * Where a line is on the screen. A hidden line has no height.
 * @param {HTMLElement} code
 * @param {number} line Counted from 1.
 */
function lineBox(code, line) {
  const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
  const range = new Range();
  let current = 1;
  for (let node; current <= line && (node = walker.nextNode()); ) {
    let start = 0;
    for (const part of (node.nodeValue ?? "").split("\n")) {
      if (start) current++;
      if (current === line && part) {
        if (range.collapsed) range.setStart(node, start);
        range.setEnd(node, start + part.length);
      }
      start += part.length + 1;
    }
  }
  return range.getBoundingClientRect();
}

/** @type {(code: HTMLElement, line?: number) => void} */
export function lightSource(code, line) {
  const box = line ? lineBox(code, line) : undefined;
  code.classList.toggle("ms-source-lit", !!box?.height);
  if (!box) return;
  code.style.setProperty("--ms-top", `${box.top - code.getBoundingClientRect().top}px`);
  code.style.setProperty("--ms-height", `${box.height}px`);
}

/** @type {(code: HTMLElement, point: (line?: number) => void) => void} */
export function followSource(code, point) {
  const numbers = () => (code.textContent ?? "").split("\n").map((_, index) => index + 1);
  const lines = () => numbers().filter((line) => lineBox(code, line).height);
  /** @param {MouseEvent} event */
  const lineAt = ({ clientY }) => numbers().find((line) => {
    const { top, bottom } = lineBox(code, line);
    return top - 2 <= clientY && clientY <= bottom + 2;
  });
  followPointer(code, lines, lineAt, point);
}
