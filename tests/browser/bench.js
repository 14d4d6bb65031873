// Prints the time that a page of 70 blocks spends in our script while it loads, from Chromium's own trace.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, launch } from "./support.js";

const block = (n) => `
\`\`\`scala
case class Item${n}(name: String, price: Int)
def total${n}(items: List[Item${n}]): Int = items.filter(_.price > ${n}).map(_.price).sum
\`\`\`
`;
const blocks = Array.from({ length: 70 }, (_, n) => block(n)).join("");
const book = build((root) => writeFileSync(join(root, "src/tabs.md"), `# Seventy blocks\n${blocks}`));
const browser = await launch();

/** Ours is the page's only module, and afterwards it runs only when a panel comes near the screen. */
async function load() {
  const page = await browser.newPage();
  await browser.startTracing(page, { categories: ["devtools.timeline", "v8"] });
  await page.goto(book.url("tabs"));
  await page.locator(".ms-row").first().waitFor();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  if ((await page.locator(".ms-ready").count()) !== 70) throw new Error("some blocks have no panel");
  await page.close();
  const isOurs = ({ name, args }) =>
    /^v8\.(compile|evaluate)Module$/.test(name) || (name === "FunctionCall" && args.data?.url === book.url("tabs"));
  return traceEvents.filter(isOurs).reduce((sum, event) => sum + (event.tdur ?? event.dur), 0) / 1000;
}

const times = [];
while (times.length < 7) times.push(await load());
await browser.close();
console.log(`70 blocks: ${times.sort((a, b) => a - b)[3].toFixed(1)} ms of CPU in our script (median of 7 loads)`);
