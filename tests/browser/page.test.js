import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import axe from "axe-core";
import { build, env, launch } from "./support.js";

const book = build();
const browser = await launch();
after(() => browser.close());

/** A test on one page. It fails on any console error, and on any request that leaves the book. */
function pageTest(name, chapter, body, options = {}) {
  test(name, async (t) => {
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    t.after(() => context.close());
    context.setDefaultTimeout(10_000);
    const page = await context.newPage();
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()));
    await page.goto(book.url(chapter));
    await body(page, page.locator(".mdbook-scala").first());
    assert.deepEqual(problems, []);
  });
}

const tab = (panel, name) => panel.getByRole("tab", { name });
const openTab = (panel) => panel.getByRole("tab", { selected: true }).textContent();
const row = (panel, hasText) => panel.locator("div.ms-row:visible", { hasText }).first();
const texts = async (locator) => (await locator.allTextContents()).join("\n");
const help = (panel) => panel.locator(".ms-help").textContent();
const style = (locator, property, pseudo) =>
  locator.evaluate((element, [name, part]) => getComputedStyle(element, part)[name], [property, pseudo]);

async function shown(panel) {
  await panel.scrollIntoViewIfNeeded();
  await panel.locator(".ms-row:visible").first().waitFor();
  return texts(panel.locator("div.ms-row:visible"));
}

async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Whether the band behind the author's block covers this token. */
async function isLitInSource(page, token) {
  const code = page.locator("pre > code").first();
  const [top, height] = await code.evaluate((element) => {
    const { backgroundImage, backgroundPositionY, backgroundSize } = getComputedStyle(element);
    const start = element.getBoundingClientRect().top + parseFloat(backgroundPositionY);
    return [start, backgroundImage === "none" ? 0 : parseFloat(backgroundSize.split(" ")[1])];
  });
  const [, y] = await centre(code.getByText(token));
  return top < y && y < top + height;
}

pageTest("a panel names its release and opens on Java", "tabs", async (page, panel) => {
  assert.equal(await panel.locator(".ms-title").textContent(), "After compilation · Scala 2.13.18");
  assert.deepEqual(await panel.getByRole("tab").allTextContents(), ["Java", "Bytecode", "Desugared", "Lowered"]);
  assert.match(await shown(panel), /public String boil\(int litres\)/);
});

pageTest("views= and show= narrow a panel, also inside a list", "tabs", async (page) => {
  const panel = page.locator("li .mdbook-scala");
  assert.deepEqual(await panel.getByRole("tab").allTextContents(), ["Bytecode", "Java"]);
  assert.match(await shown(panel), /stir/);
  assert.doesNotMatch(await shown(panel), /drain/);
  assert.equal(await page.locator("main ol > li").count(), 2);
  assert.equal(await page.locator(".mdbook-scala").count(), 2);
});

pageTest("the reader's tab is kept across blocks and pages", "tabs", async (page, panel) => {
  await tab(panel, "Java").click();
  assert.equal(await openTab(page.locator("li .mdbook-scala")), "Java");
  await tab(panel, "Lowered").click();
  await page.goto(book.url("folds"));
  assert.equal(await openTab(panel), "Lowered");
});

pageTest("arrow keys change the tab and do not turn the page", "lines", async (page, panel) => {
  await tab(panel, "Java").focus();
  const steps = { ArrowLeft: "Lowered", Home: "Java", ArrowRight: "Bytecode", End: "Lowered" };
  for (const [key, name] of Object.entries(steps)) {
    await page.keyboard.press(key);
    assert.equal(await openTab(panel), name);
    assert.equal(await page.locator(":focus").textContent(), name);
  }
  assert.equal(page.url(), book.url("lines"));
});

pageTest("the copy button copies the whole open view", "folds", async (page, panel) => {
  await panel.getByRole("button", { name: "Copy", exact: true }).click();
  await panel.getByText("Copied").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^public class Coin[^]*productArity/m);
});

pageTest("pointing at Scala lights its Java and bytecode, past hidden lines", "lines", async (page, panel) => {
  const before = await page.locator("pre > code").innerHTML();
  await tab(panel, "Bytecode").click();
  await page.locator("pre > code").getByText("222").hover();
  assert.match(await texts(panel.locator(".ms-lit:visible")), /sipush +222/);
  assert.doesNotMatch(await texts(panel.locator(".ms-lit:visible")), /111|333/);
  await tab(panel, "Java").click();
  await page.locator("pre > code").getByText("333").hover();
  assert.match(await texts(panel.locator(".ms-lit:visible")), /333/);
  await page.locator("h1").last().hover();
  assert.equal(await panel.locator(".ms-lit").count(), 0);
  assert.equal(await page.locator("pre > code").innerHTML(), before);
});

pageTest("pointing at a row lights its Scala", "lines", async (page, panel) => {
  await row(panel, "333").hover();
  assert.deepEqual([await isLitInSource(page, "333"), await isLitInSource(page, "222")], [true, false]);
});

pageTest("a tap does what pointing does", "lines", async (page, panel) => {
  await shown(panel);
  await page.locator("pre > code").getByText("222").tap();
  assert.match(await texts(panel.locator(".ms-lit")), /222/);
  await row(panel, "333").tap();
  assert.ok(await isLitInSource(page, "333"));
}, { hasTouch: true });

pageTest("Up and Down move through the source and the listing", "lines", async (page, panel) => {
  await tab(panel, "Bytecode").click();
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Shift+Tab");
  for (let step = 0; step < 2; step++) await page.keyboard.press("ArrowDown");
  assert.match(await texts(panel.locator(".ms-lit:visible")), /bipush +111/);
  await panel.locator(".ms-pane:visible").focus();
  await page.keyboard.press("ArrowDown");
  assert.equal(await texts(panel.locator(".ms-current")), await panel.locator(".ms-row:visible").nth(1).textContent());
});

pageTest("a generated member shows its note", "lines", async (page, panel) => {
  const member = row(panel, /private .*lzycompute/);
  assert.equal(await style(member.locator(".ms-note"), "content", "::after"), '"lazy initialiser"');
  await member.hover();
  assert.match(await help(panel), /compute the value once/);
});

pageTest("an opcode has help, and a jump shows its target", "lines", async (page, panel) => {
  await tab(panel, "Bytecode").click();
  await row(panel, "if_icmpge").hover();
  assert.match(await help(panel), /jumps if the first is at least the second\.\s+Target: \d+: sipush 222/);
  assert.match(await texts(panel.locator(".ms-target")), /sipush +222/);
});

pageTest("boilerplate is folded, and opens on a click", "folds", async (page, panel) => {
  assert.match(await shown(panel), /double/);
  assert.doesNotMatch(await shown(panel), /productArity/);
  await panel.getByRole("button", { name: /case-class members.*productArity/ }).click();
  assert.match(await shown(panel), /productArity/);
  const pane = panel.locator(".ms-pane:visible");
  assert.ok(await pane.evaluate((element) => element.clientHeight < Math.min(400, element.scrollHeight)));
});

pageTest("loose statements come first, and the wrapper is owned up to", "folds", async (page) => {
  const panel = page.locator(".mdbook-scala").last();
  assert.match(await shown(panel), /^\s*public final class \w+\$ [^]*println/);
  assert.doesNotMatch(await shown(panel), /deserializeLambda|private \w+\$\(\)/);
  assert.match(await texts(panel.locator(".ms-fold")), /our wrapper[^]*static forwarders/);
  assert.match(await help(panel), /mdbook-scala wraps loose statements/);
});

pageTest("compare= marks what differs between two targets", "outcomes", async (page, panel) => {
  await shown(panel);
  assert.match(await panel.locator(".ms-title").textContent(), /2\.13\.18 and 2\.12\.21/);
  const differing = (index) => texts(panel.locator(".ms-pane:visible").nth(index).locator(".ms-differs"));
  assert.match(await differing(1), /private static final int width/);
  assert.match(await differing(0), /private final int width/);
  assert.doesNotMatch(await differing(1), /public int width\(\)/);
});

pageTest("compile_fail shows the error, and a block that failed stays plain", "outcomes", async (page) => {
  assert.match(await page.locator(".ms-rejected").textContent(), /Does not compile[^]*String[^]*Int/);
  assert.equal(await page.locator(".mdbook-scala").count(), 2);
});

test("under mdbook serve, the author sees why a block has no views", async (t) => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const server = spawn("mdbook", ["serve", "-n", "127.0.0.1", "-p", port, build().root], { env });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stderr)) if (line.includes("Watching")) break;
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${port}/outcomes.html`);
  assert.match(await page.locator(".ms-skipped").textContent(), /missingName/);
  await page.close();
});

pageTest("collapsed = true starts a panel closed", "tabs", async (page, panel) => {
  await page.goto(build((root) => appendFileSync(join(root, "book.toml"), "collapsed = true\n")).url("tabs"));
  assert.equal(await panel.getByRole("tabpanel").count(), 0);
  await panel.getByRole("button", { expanded: false }).click();
  assert.match(await shown(panel), /boil/);
});

pageTest("markup in a string, a name, a comment or an error stays text", "text", async (page, panel) => {
  for (const name of ["Java", "Bytecode", "Desugared", "Lowered"]) {
    await tab(panel, name).click();
    assert.match(await shown(panel), /<\/script><img src=x onerror=.*>&amp;/);
  }
  assert.match(await page.locator(".ms-rejected").textContent(), /<\/div><img/);
  assert.equal(await page.locator("main img").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

for (const theme of ["light", "rust", "coal", "navy", "ayu"]) {
  pageTest(`every view is highlighted and accessible in ${theme}`, "tabs", async (page, panel) => {
    await page.evaluate((name) => localStorage.setItem("mdbook-theme", name), theme);
    await page.goto(book.url("outcomes"));
    await page.evaluate(axe.source);
    for (const name of ["Java", "Bytecode", "Desugared", "Lowered"]) {
      await tab(panel, name).click();
      await row(panel, "80").hover();
      assert.notEqual(await style(panel.locator(".ms-keyword:visible").first(), "color"), await style(panel, "color"));
      const { violations } = await page.evaluate(() => window.axe.run(".mdbook-scala", { preload: false }));
      assert.deepEqual(violations.flatMap(({ nodes }) => nodes.map((node) => node.html + node.failureSummary)), []);
    }
  });
}

pageTest("a panel fits a phone", "folds", async (page, panel) => {
  await tab(panel, "Bytecode").click();
  for (const part of await panel.locator(".ms-bar button, .ms-pane:visible, .ms-help").all()) {
    const { x, width } = await part.boundingBox();
    assert.ok(x >= 0 && x + width <= 360, await part.textContent());
  }
  assert.ok(await page.locator(".content").evaluate((element) => element.scrollWidth <= element.clientWidth));
}, { viewport: { width: 360, height: 640 } });

pageTest("print.html prints the open view of every block, in full", "tabs", async (page, panel) => {
  await tab(panel, "Bytecode").click();
  await page.goto(book.url("print"));
  await page.emulateMedia({ media: "print" });
  await page.pdf();
  assert.equal(await page.locator(".ms-bar").count(), await page.locator(".mdbook-scala").count());
  assert.deepEqual(new Set(await page.locator("[role=tab]:visible").allTextContents()), new Set(["Bytecode"]));
  for (const pane of await page.locator(".ms-pane:visible").all()) {
    assert.match(await pane.textContent(), /descriptor:/);
    assert.ok(await pane.evaluate((it) => it.scrollHeight <= it.clientHeight && it.scrollWidth <= it.clientWidth));
  }
  const ids = await page.locator(".mdbook-scala [id]").evaluateAll((all) => all.map((element) => element.id));
  assert.equal(new Set(ids).size, ids.length);
});

pageTest("without JavaScript the first view is readable", "tabs", async (page, panel) => {
  const pane = panel.locator(".ms-pane:visible");
  assert.match(await style(pane, "content", "::before"), /public String boil\(int litres\)/);
  assert.ok((await pane.boundingBox()).height > 60);
}, { javaScriptEnabled: false });

test("the search index does not grow", () => {
  const index = ({ root }) => {
    const name = readdirSync(join(root, "book")).find((file) => file.startsWith("searchindex"));
    return readFileSync(join(root, "book", name), "utf8");
  };
  const plain = build((root) => writeFileSync(join(root, "book.toml"), '[book]\ntitle = "Fixture"\n'));
  assert.equal(index(book).length, index(plain).length);
});
