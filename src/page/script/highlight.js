// Colours one line of a view. The highlighter that mdBook ships knows neither bytecode nor Scala 3.

import { span } from "./dom.js";

const SHARED = "abstract case catch class do else extends false final finally for if import new null package private "
  + "protected return super this throw true try while ";
const JAVA = new Set((SHARED + "boolean break byte char continue default double enum float goto implements instanceof "
  + "int interface long native public short static switch synchronized throws transient void volatile").split(" "));
const SCALA = new Set((SHARED + "def enum extension given implicit lazy match object override sealed then trait type "
  + "using val var with yield").split(" "));

// Each group is a kind of token, in the order of KINDS. The last is a word.
const TOKEN = /(\/\/.*|\/\*.*?\*\/|<[a-z]+>)|("(?:\\.|[^"\\])*"|'(?:\\\w+|\\?.)')|(\d[\w.]*)|([\p{L}_$][\p{L}\d_$]*)/gu;
const KINDS = ["comment", "string", "number"];

/** The indentation, offset, opcode, operands, what kind of constant they name, and that constant. */
export const INSTRUCTION = /^( +)(\d+): ([a-z]\w*)(.*?)(?:(\/\/ \w*)(.*))?$/s;

/**
 * @param {string} text
 * @param {string} view
 * @returns {(Node | string)[]}
 */
export function highlight(text, view) {
  if (view === "Bytecode") {
    const [, indent, offset, opcode, operands, kind = "", constant = ""] = INSTRUCTION.exec(text) ?? [];
    if (/^ +(descriptor|Code|Exception table):/.test(text)) return [span("comment", text)];
    if (opcode) {
      const named = kind === "// String" ? span("string", constant) : constant;
      const head = [indent, span("offset", `${offset}:`), " ", span("keyword", opcode)];
      return [...head, span("number", operands), span("comment", kind), named];
    }
  }
  return tokens(text, view === "Java" || view === "Bytecode" ? JAVA : SCALA);
}

/** @type {(text: string, keywords: Set<string>) => (Node | string)[]} */
function tokens(text, keywords) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [token, ...groups] = match;
    const kind = KINDS[groups.findIndex(Boolean)] ?? (keywords.has(token) ? "keyword" : /^\p{Lu}/u.test(token) && "type");
    if (!kind) continue;
    parts.push(text.slice(end, match.index), span(kind, token));
    end = match.index + token.length;
  }
  return [...parts, text.slice(end)];
}
