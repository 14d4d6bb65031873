// Small helpers for building elements. Text only ever enters the page as text nodes.

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  set(element, attributes);
  element.append(...children);
  return element;
}

/**
 * @param {string} name The class, less its prefix.
 * @param {(Node | string)[]} children
 */
export const span = (name, ...children) => make("span", { class: `ms-${name}` }, ...children);

/**
 * @param {Element} element
 * @param {Record<string, string>} attributes
 */
export function set(element, attributes) {
  for (const name in attributes) element.setAttribute(name, attributes[name]);
}

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
export const all = (root, selector) => Array.from(root.querySelectorAll(selector));

/**
 * Gives a class to these elements, and takes it from all others under the root.
 * @param {ParentNode} root
 * @param {string} name
 * @param {(Element | undefined)[]} elements
 */
export function mark(root, name, elements) {
  for (const element of all(root, `.${name}`)) element.classList.remove(name);
  for (const element of elements) element?.classList.add(name);
}

/**
 * Prose with code between backticks.
 * @param {string} text
 */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? span("code", part) : part));

/**
 * Lets the mouse, a finger and the keys Up and Down point at one of an element's lines.
 * @template Line
 * @param {HTMLElement} element
 * @param {() => Line[]} lines The visible ones.
 * @param {(event: MouseEvent) => Line | undefined} lineAt
 * @param {(line: Line | undefined, byKey: boolean) => void} point
 */
export function followPointer(element, lines, lineAt, point) {
  /** @type {Line | undefined} */
  let current;
  /** @type {(line?: Line, byKey?: boolean) => void} */
  const move = (line, byKey = false) => point((current = line), byKey);
  element.tabIndex = 0;
  element.onclick = element.onmousemove = (event) => {
    const line = lineAt(event);
    if (line !== current) move(line);
  };
  // A tap on another element lights its line before this one loses the focus, and that light must stay.
  element.onmouseleave = element.onblur = () => current && move();
  element.onfocus = () => element.matches(":focus-visible") && move(lines()[0]);
  element.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const visible = lines();
    const next = step && visible[visible.findIndex((line) => line === current) + step];
    if (!next) return;
    event.preventDefault();
    move(next, true);
  };
}
