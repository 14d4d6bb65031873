// Builds books with real mdBook and the debug binary, and opens them in Chromium.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const here = fileURLToPath(new URL(".", import.meta.url));
const binaries = resolve(here, "../..", process.env.CARGO_TARGET_DIR ?? "target", "debug");
export const env = { ...process.env, PATH: binaries + delimiter + process.env.PATH };

const scratch = mkdtempSync(join(tmpdir(), "mdbook-scala-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Copies the fixture book, lets `change` edit the copy, and builds it. */
export function build(change = () => {}) {
  const root = mkdtempSync(join(scratch, "book-"));
  cpSync(join(here, "book"), root, { recursive: true });
  change(root);
  execFileSync("mdbook", ["build", root], { env, stdio: "pipe" });
  return { root, url: (page) => pathToFileURL(join(root, "book", `${page}.html`)).href };
}

export function launch() {
  const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}
