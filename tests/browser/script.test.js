import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const read = (path) => readFileSync(new URL(`../../src/${path}`, import.meta.url), "utf8");
const { explain } = await import(`data:text/javascript,${encodeURIComponent(read("page/script/opcodes.js"))}`);

test("help names the type and the operation", () => {
  assert.equal(explain("lmul"), "Replaces the top two longs with their product.");
  assert.equal(explain("iconst_m1"), "Pushes the int -1.");
  assert.equal(explain("putstatic"), "Writes a static field.");
  assert.equal(explain("invokestatic"), "Calls a static method, which has no `this`.");
});

test("every opcode that scalac can emit has help", () => {
  const opcodes = [...read("classfile/opcode.rs").matchAll(/[A-Z]\w* "(\w+)",/g)].map(([, mnemonic]) => mnemonic);
  assert.deepEqual(opcodes.filter((opcode) => !explain(opcode)), ["jsr", "ret", "wide", "jsr_w"]);
});
