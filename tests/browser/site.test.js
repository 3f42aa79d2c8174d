// Drives the web page in Chromium, and checks what it shows against the native command.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { chromium } from "playwright-core";

import { EXAMPLES } from "../../web/site/examples.js";

const folder = mkdtempSync(join(tmpdir(), "wantam-"));
const server = spawn(process.env.CARGO ?? "cargo", ["page", "0"], { stdio: ["ignore", "pipe", "inherit"] });
const [announcement] = await once(server.stdout, "data", { signal: AbortSignal.timeout(1_200_000) });
const [site] = /http:\S+/.exec(announcement);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  server.kill();
  rmSync(folder, { recursive: true });
});

/** Runs lines in a shell that has the native command. */
function shell(lines) {
  const PATH = `${dirname(resolve(process.env.WANTAM))}:${process.env.PATH}`;
  return execFileSync("sh", ["-c", lines], { cwd: folder, env: { PATH }, encoding: "utf8", stdio: "pipe" });
}

/** The test fails if the page errs, or asks for anything from elsewhere. */
async function open(t, address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 760 }, locale: "en", ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  // A search for the best is stopped by revoking a blob that it reads.
  page.on("console", (message) => message.location().url.startsWith("blob:") || faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => request.url().startsWith(site) || /^(data|blob):/.test(request.url()) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(site + address);
  return page;
}

const address = (name, values) => `#${name}?${new URLSearchParams(values)}`;
const settled = (page) => page.waitForFunction(() => {
  const heading = document.getElementById("count").textContent;
  return heading && !heading.endsWith("…") && document.getElementById("cancel").hidden;
});

/** Each row's value, its count, and the length of its bar. */
const histogram = (page) => page.$$eval("#histogram tbody tr", (rows) =>
  rows.map(({ cells }) => [cells[0].textContent, cells[2].textContent.replace(/\D/g, ""), cells[1].firstChild.offsetWidth]));

/** Pages through the best answers, for their texts. */
async function best(page) {
  const texts = [];
  while (await page.isVisible("#answers")) {
    texts.push(await page.getAttribute("#picture", "aria-label"));
    if ((await page.getAttribute("#next", "aria-disabled")) === "true") break;
    await page.click("#next");
  }
  return texts;
}

/** The commands on the page must print its count and its answer. Gives the count. */
async function assertAsNative(page) {
  await settled(page);
  const printed = shell(await page.textContent("#command"));
  if ((await page.inputValue("#question")) === "clues") return assert.equal((await best(page)).join(""), printed);
  const output = await page.textContent("#output");
  if (output) return assert.equal(output, printed);
  const [question, heading] = [await page.inputValue("#question"), await page.textContent("#count")];
  if (question === "by") return assert.equal((await histogram(page)).map(([value, count]) => `${value} ${count}\n`).join(""), printed);
  if (question === "least" || question === "most") return assert.equal((await best(page)).join(""), printed);
  const count = heading.split(" modulo ")[0].replace(/\D/g, "");
  if (question !== "count") return assert.equal(`${count}\n`, printed), count;
  assert.equal(`${count}\n${(await page.getAttribute("#picture", "aria-label")) ?? ""}`, printed);
  return count;
}

async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `site-${name}.png`) });
}

test("connections that arrive together are all answered, while the others stay open", async (t) => {
  const { hostname, port } = new URL(site);
  const sockets = Array.from({ length: 32 }, () => connect(port, hostname));
  t.after(() => sockets.forEach((socket) => socket.destroy()));
  await Promise.all(sockets.map(async (socket) => {
    socket.write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n");
    const [reply] = await once(socket, "data", { signal: AbortSignal.timeout(30_000) });
    assert.match(String(reply), /^HTTP\/1.1 200/);
  }));
});

test("it opens on a solved puzzle", async (t) => {
  const page = await open(t, "");
  assert.equal(await assertAsNative(page), "2339");
  assert.equal(await page.locator("#picture path").count(), 12);
  await screenshot(page, "light");
});

test("every problem has examples, and each gives what its command prints", async (t) => {
  const page = await open(t, "");
  await settled(page);
  const names = await page.$$eval("#problem option", (options) => options.map((option) => option.value));
  assert.deepEqual(names, Object.keys(EXAMPLES));
  for (const name of names) {
    await page.selectOption("#problem", name);
    await page.waitForFunction((name) => document.getElementById("command").textContent.includes(` ${name} `), name);
    for (const [title, , values] of EXAMPLES[name]) {
      await page.getByRole("button", { name: title, exact: true }).click();
      const expected = String(new URLSearchParams(values));
      await page.waitForFunction((expected) => String(new URLSearchParams(location.hash.split("?")[1])) === expected, expected);
      await page.evaluate(() => new Promise((done) => setTimeout(done)));
      assert.notEqual(await assertAsNative(page), "0");
      if (await page.isVisible("#random")) await page.click("#random").then(() => assertAsNative(page));
      await screenshot(page, `${name}-${title.replace(/\W/g, "")}`);
    }
  }
});

// A browser's `usize` has 32 bits, and its vector code is its own.
for (const [name, values] of [
  ["tilings", { board: "18x18", pieces: "domino" }],
  ["tilings", { board: "4x201", pieces: "L3" }],
  ["tilings", { board: "8x8", pieces: "tetrominoes", distinct: "" }],
  ["tilings", { board: "4x4x4", pieces: "domino" }],
  ["tilings", { board: "11x11", pieces: "L3,monomino:1" }],
  ["pairings", { graph: "complete:34" }],
  ["pairings", { graph: "cube:5" }],
  ["paths", { graph: "grid:10x10", from: "first", to: "last" }],
  ["cycles", { graph: "king:6x6", hamiltonian: "" }],
  ["trees", { graph: "grid:20x20" }],
  ["matchings", { graph: "grid:12x12" }],
  ["independent-sets", { graph: "grid:14x14" }],
  ["colourings", { graph: "grid:6x6", colours: "4" }],
  ["words", { board: "AAAA/AAAA/AAAA/AAAA", word: "A".repeat(40), reuse: "" }],
  ["signs", { string: "+".repeat(78), range: "-40..40" }],
  ["combinations", { n: "200", k: "100" }],
  ["permutations", { n: "30" }],
  ["products", { sizes: "70000 70000 70000" }],
  ["partitions", { n: "500" }],
  ["queens", { n: "12" }],
  ["sudoku", { grid: "123456\n456...\n......\n......\n......\n......" }],
  ["inputs", { spec: "n in 1..12\na[n] in -1e18..1e18" }],
]) {
  test(`${name} ${Object.values(values).join(" ").slice(0, 30).replace("\n", " ")} is as it is natively`, async (t) => {
    const page = await open(t, address(name, values));
    const count = BigInt(await assertAsNative(page));
    await page.click("#random");
    await assertAsNative(page);
    await page.fill("#number", String(count < 1e8 || /^(com|pe|pr|par)/.test(name) ? count / 2n : 999));
    await page.keyboard.press("Enter");
    await assertAsNative(page);
  });
}

test("a board is clicked out, its pieces are picked or drawn, and the address holds it all", async (t) => {
  const page = await open(t, "#tilings?board=6x8&pieces=domino");
  await page.click("#offers [value=L3]");
  await page.click("#offers [value=domino]");
  assert.equal(await assertAsNative(page), "1514");
  await page.fill("#rows", "4");
  await page.fill("#columns", "4");
  const square = (grid, row, column) => page.locator(`#${grid} [aria-label="Row ${row}, column ${column}"]`);
  await square("board", 1, 1).click();
  assert.equal(await assertAsNative(page), "1");
  await square("board", 4, 2).hover();
  await page.mouse.down();
  for (const column of [3, 4]) await square("board", 4, column).hover();
  await page.mouse.up();

  await page.getByText("Draw your own piece").click();
  for (const row of [2, 3, 4]) await square("pad", row, 3).click();
  await page.getByText("Add this piece").click();
  await page.getByLabel("Copies of #/#/#").fill("1..2");
  const count = await assertAsNative(page);
  assert.match(await page.textContent("#command"), /^wantam count tilings '#...\/....\/....\/.###' --pieces 'L3,#\/#\/#:1..2'\n/);
  await page.reload();
  assert.equal(await assertAsNative(page), count);
  assert.equal(await page.locator("#board [aria-pressed=true]").count(), 12);
});

for (const [lattice, outline, away, drawn, word] of [
  ["hex", "Hexagon", [[3, 3]], [[2, 2], [3, 2], [3, 3]], ".#./#.#"],
  ["triangle", "Triangle", [[1, 1], [2, 1], [2, 2], [2, 3]], [[2, 4], [2, 5], [3, 6]], ".##/..#"],
]) {
  test(`a board of the lattice ${lattice} is clicked out, and a piece is drawn on it`, async (t) => {
    const page = await open(t, "#tilings?board=5x5&pieces=L3");
    const cell = (grid, [row, column]) => page.locator(`#${grid} [aria-label="Row ${row}, column ${column}"]`);
    const cells = () => page.$$eval("#board button", (buttons) => buttons.map((button) => button.ariaPressed === "true"));
    await page.selectOption("[name=lattice]", lattice);
    await page.getByRole("button", { name: outline, exact: true }).click();
    await assertAsNative(page);
    await page.click("#offers button");
    await page.click("#offers button:nth-child(2)");
    await page.getByText("Draw your own piece").click();
    for (const each of drawn) await cell("pad", each).click();
    await page.getByText("Add this piece").click();
    await page.getByLabel(`Copies of ${word}`).fill("1");

    // The engines must have the cells that the page shows, first by their name and then by their picture.
    for (const clicks of [[], away]) {
      for (const each of clicks) await cell("board", each).click();
      await assertAsNative(page);
      const list = (await page.textContent("#command")).replace(/^.*?(?=wantam list)/s, "");
      const piecesWith = (flags) => JSON.parse(shell(list.replace("--limit 1", `--limit 1 --json ${flags}`))).pieces.map((piece) => piece.cells);
      const [shown, columns] = [await cells(), lattice === "hex" ? 5 : 10];
      const covered = new Set(piecesWith("").flat().map(([row, column]) => row * columns + column));
      assert.deepEqual(shown.map((_, at) => covered.has(at)), shown);
      const steps = (each) => each.map(([row, column]) => [row - each[0][0], column - each[0][1]]);
      assert.deepEqual(steps(piecesWith("--fixed --holes 0..").find((each) => each.length === 3)), steps(drawn));
      await page.reload();
      await settled(page);
      assert.deepEqual(await cells(), shown);
    }
    await screenshot(page, `editor-${lattice}`);
    await page.click("#watch");
    await page.frameLocator("#trace iframe").locator("#picture .place").first().waitFor();
    await page.frameLocator("#trace iframe").locator("#tree").press("ArrowRight");
    await screenshot(page, `trace-${lattice}`);
  });
}

test("a piece is placed by its letter, edges are joined, and a switch takes its value", async (t) => {
  const page = await open(t, "#tilings?board=3x4&pieces=L3:4");
  await page.fill("#letter", "l");
  for (const [row, column] of [[1, 1], [1, 2], [2, 1]]) await page.click(`#board [aria-label="Row ${row}, column ${column}"]`);
  assert.equal(await assertAsNative(page), "2");
  assert.match(await page.textContent("#command"), /^wantam count tilings LL..\/L...\/.... /);

  const turned = await open(t, "#tilings?board=4x4&pieces=tetrominoes");
  await turned.check(".variant input");
  assert.equal(await assertAsNative(turned), "37");
  await turned.uncheck(".variant input");
  assert.equal(await assertAsNative(turned), "22");

  const wrapped = await open(t, "#tilings?board=4x6&pieces=domino");
  await wrapped.selectOption("[name=wrap]", "columns");
  assert.equal(await assertAsNative(wrapped), "725");
});

test("sheets are saved as the command writes them, and print on their own pages", async (t) => {
  const page = await open(t, "#tilings?board=3x3x3&pieces=soma&once&distinct");
  await settled(page);
  await page.click("#next");
  await page.click("#sheets summary");
  await page.fill("#cards", "100");
  for (const paper of ["a4", "letter"]) {
    await page.selectOption("#paper", paper);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#print")]);
    const sheets = readFileSync(await download.path(), "utf8");
    shell(await page.textContent("#command"));
    assert.equal(sheets, readFileSync(join(folder, "tilings.html"), "utf8"));

    const printed = await browser.newPage();
    await printed.setContent(sheets);
    const spills = (figures) => figures.filter((it) => it.getBoundingClientRect().bottom > it.closest("section").getBoundingClientRect().bottom - 40).length;
    assert.equal(await printed.$$eval("figure", spills), 0);
    const pdf = String(await printed.pdf({ preferCSSPageSize: true }));
    assert.equal(pdf.match(/\/Type \/Page\b/g).length, await printed.locator("section").count());
    await printed.close();
    await page.click("#random");
    await settled(page);
  }
});

test("a BurrTools file is opened as the board", async (t) => {
  const page = await open(t, "#tilings?board=6x8&pieces=domino");
  const buffer = gzipSync(readFileSync(new URL("../../docs/burrtools.in/cube.xmpuzzle", import.meta.url)));
  await page.setInputFiles("#burrtools", { name: "cube.xmpuzzle", mimeType: "application/gzip", buffer });
  await page.getByText("this file has several problems").waitFor();
  await page.fill("[name=problem]", "loose");
  assert.equal(await assertAsNative(page), "8");
});

test("a graph is clicked out, with its moves and a path's ends, and the address holds it all", async (t) => {
  const page = await open(t, "#paths?graph=grid:3x3");
  const square = (row, column) => page.locator(`#board [aria-label="Row ${row}, column ${column}"]`);
  const tool = (name) => page.getByRole("button", { name }).click();
  await tool("Starts there");
  await square(1, 1).click();
  await tool("Ends there");
  await square(3, 3).press("Space");
  assert.equal(await assertAsNative(page), "12");
  await tool("Takes it away");
  await square(2, 2).click();
  assert.equal(await assertAsNative(page), "2");
  assert.equal(await page.locator("#picture polyline").count(), 1);
  await page.fill("#columns", "4");
  await page.selectOption("#moves", "king");
  const count = await assertAsNative(page);
  assert.match(await page.textContent("#command"), /^wantam count paths 'king:....\/.#..\/....' --from 0 --to 10\n/);
  await screenshot(page, "graph");
  await page.reload();
  assert.equal(await assertAsNative(page), count);
  assert.deepEqual([await square(1, 1).textContent(), await square(3, 3).textContent()], ["S", "T"]);
  await page.fill("[name=to]", "last");
  assert.equal(await square(3, 4).textContent(), "T");
  await square(1, 1).click();
  assert.equal(await page.inputValue("[name=from]"), "");
  await assertAsNative(page);
});

test("a typed graph gives way to a board, and a colouring is drawn in its colours", async (t) => {
  const page = await open(t, "#colourings");
  assert.equal(await assertAsNative(page), "12");
  await page.selectOption("#moves", "knight");
  await page.fill("[name=colours]", "2");
  assert.equal(await assertAsNative(page), "2");
  const fills = await page.$$eval("#picture g rect", (vertices) => vertices.map((vertex) => vertex.getAttribute("fill")));
  assert.deepEqual(fills, Array.from({ length: 25 }, (_, at) => fills[at % 2]));
  assert.notEqual(fills[0], fills[1]);
});

test("answers are paged through, and one is saved", async (t) => {
  const page = await open(t, "#queens?n=4");
  for (const [control, number] of [["next", 2], ["next", 2], ["previous", 1], ["previous", 1]]) {
    await settled(page);
    await page.press(`#${control}`, "Enter");
    await assertAsNative(page);
    assert.equal(await page.textContent("#caption"), `Answer ${number}`);
  }
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.equal(download.suggestedFilename(), "queens.svg");
  assert.match(readFileSync(await download.path(), "utf8"), /^<svg xmlns/);
});

test("each question is picked from the menu, is kept in the address, and is as it is natively", async (t) => {
  const page = await open(t, address("tilings", { board: "4x5", pieces: "L3,domino,monomino", cost: "L3=-0.25\ndomino=2" }));
  for (const [question, value, heading] of [
    ["mod", "1e3+9", /^\d+ modulo 1e3\+9$/],
    ["limit", "1000", /^At least 1,000 answers$/],
    ["limit", "1".padEnd(30, "0"), /^[\d,]+ answers$/],
    ["by", "cost", /answers$/],
    ["by", "pieces", /answers$/],
    ["least", "4", /^Least cost: -1.5$/],
    ["most", "2", /^Greatest cost: 20$/],
  ]) {
    await page.selectOption("#question", question);
    await page.fill("#value", value);
    await assertAsNative(page);
    await page.reload();
    await settled(page);
    assert.match(await page.textContent("#count"), heading);
  }
  await page.selectOption("#question", "count");
  await settled(page);
  await page.click("#any");
  await assertAsNative(page);
  assert.match(await page.textContent("#command"), /wantam find .* --seed \d+$/);
});

test("a bad value of a question has a message that names it", async (t) => {
  for (const ask of ["mod:1", "limit:many", "by:<img/src=x>", "least:-3", "terms:9..x"]) {
    const page = await open(t, address("tilings", { board: ask.startsWith("terms") ? "2xn" : "2x4", pieces: "domino", ask }));
    await settled(page);
    assert.ok((await page.textContent("#error")).includes(ask.split(":")[1]), ask);
    const command = await page.textContent("#command");
    assert.throws(() => shell(command), { status: 2 });
    assert.equal(await page.locator("img").count(), 0);
  }
});

test("a histogram's bars are in proportion, even past the largest float", async (t) => {
  const page = await open(t, "#subsets?n=1100&ask=by:size");
  await assertAsNative(page);
  const rows = await histogram(page);
  const [, most, longest] = rows[550];
  assert.ok(most.length > 310 && longest > 100);
  for (const [, count, bar] of rows) assert.ok(Math.abs(bar - Number((BigInt(longest) * BigInt(count)) / BigInt(most))) <= 1.5 && bar > 0);
});

test("a search for the best shows its standing, and when it is stopped, what it had", async (t) => {
  const page = await open(t, address("tilings", { board: "19x19", pieces: "Z5,U5,monomino", cost: "monomino=1", ask: "least" }));
  await page.waitForFunction(() => /^best \d+/.test(document.getElementById("pace").textContent));
  await page.click("#cancel");
  await settled(page);
  const [, cost] = /^Best so far: (\d+), unproven$/.exec(await page.textContent("#count"));
  const [first, ...rows] = (await page.getAttribute("#picture", "aria-label")).trim().split("\n");
  assert.deepEqual([first, rows.length], [`cost ${cost} (unproven)`, 19]);
  assert.equal(await page.locator("#picture path").count(), Number(cost) + (361 - Number(cost)) / 5);
  assert.ok(await page.isVisible("#again"));
  await screenshot(page, "unproven");
});

test("a pack of puzzles is the command's, and each shows its solution", async (t) => {
  const page = await open(t, "#sudoku?grid=9x9&ask=clues:3");
  await settled(page);
  const puzzles = await best(page);
  await page.click("#solution");
  const solution = await page.getAttribute("#picture", "aria-label");
  assert.equal(shell(await page.textContent("#command")), puzzles.join(""));
  assert.equal(shell(`wantam find sudoku ${puzzles[2]}`), solution);
  await screenshot(page, "clues");
  await page.click("#another");
  await page.waitForFunction(() => location.hash.includes("seed="));
  await settled(page);
  assert.notEqual(shell(await page.textContent("#command")), puzzles.join(""));
});

test("terms come as they are finished, and are saved as a b-file; a strip has its recurrence", async (t) => {
  const page = await open(t, "#queens?n=n&ask=terms:1..25");
  await page.waitForSelector("#output:has-text('12 14200')");
  await page.click("#cancel");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#file")]);
  assert.ok(readFileSync(await download.path(), "utf8").startsWith(shell("wantam terms queens n --n 1..12")));

  const strip = await open(t, "#tilings?board=4xn&pieces=tetrominoes&ask=recurrence");
  await assertAsNative(strip);
  assert.match(await strip.textContent("#output"), /^order: 35\n/);
  await screenshot(strip, "recurrence");
  await assertAsNative(await open(t, "#tilings?board=4x1000000000000000000&pieces=tetrominoes&ask=mod"));
});

test("a cover is exported as the command exports it", async (t) => {
  const page = await open(t, "#tilings?board=3x4&pieces=L3&ask=export");
  await settled(page);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#file")]);
  assert.equal(readFileSync(await download.path(), "utf8"), shell(await page.textContent("#command")));
  assert.equal(download.suggestedFilename(), "cover.dlx");
});

test("the search is stepped through in the trace page", async (t) => {
  const page = await open(t, "#tilings?board=4x6&pieces=L3");
  await settled(page);
  await page.click("#watch");
  const frame = page.frameLocator("#trace iframe");
  await frame.locator("#next-answer").click();
  assert.match(await frame.locator("#verdict").textContent(), /Answer 1 of 18/);
  const [results, trace] = await Promise.all(["#results", "#trace"].map((part) => page.locator(part).boundingBox()));
  assert.ok(results.y + results.height <= trace.y, "the results cover the trace");
  await screenshot(page, "trace");
  shell(await page.textContent("#command"));
  const script = (html) => html.slice(html.indexOf("<script"));
  assert.equal(script(await page.getAttribute("#trace iframe", "srcdoc")), script(readFileSync(join(folder, "search.html"), "utf8")));
});

test("a long count shows its estimate and progress, and is cancelled", async (t) => {
  const page = await open(t, "#queens?n=19");
  // On a busy machine, the estimate may have time for only a floor.
  await page.waitForSelector("#estimate:has-text('answers. Counting takes')");
  await page.waitForSelector("#pace:has-text('so far')");
  await screenshot(page, "running");
  await page.click("#cancel");
  assert.equal(await page.textContent("#count"), "Cancelled");
  await page.fill("[name=n]", "8");
  assert.equal(await assertAsNative(page), "92");
});

test("running out of memory is a message, and the page goes on", async (t) => {
  const page = await open(t, "#queens?n=8");
  await settled(page);
  await page.evaluate(() => (location.hash = "#tilings?board=3000x3000&pieces=domino"));
  await page.waitForSelector("#count:has-text('Out of memory')", { timeout: 120_000 });
  await page.evaluate(() => (location.hash = "#queens?n=6"));
  await page.waitForSelector("#count:has-text('4 answers')");
});

test("bad input has the command's message", async (t) => {
  const page = await open(t, "#tilings?board=6x8&pieces=pentominos");
  await settled(page);
  assert.match(await page.textContent("#error"), /did you mean pentominoes/);
  assert.ok(await page.isHidden("#answers"));
});

test("text from the address stays text, in the page and in a shell", async (t) => {
  const [markup, code] = ["<img/src=x/onerror=alert(1)></svg>", "$(touch${IFS}ran)`touch${IFS}ran`';touch${IFS}ran;'"];
  for (const [name, values] of [
    ["pairings", { graph: `END,"${markup}"\n"${code}",b`, "no-header": "" }],
    ["covers", { file: `END ${code}\nEND\n${code}` }],
    ["permutations", { items: `-${markup},${code}` }],
  ]) {
    const page = await open(t, address(name, values));
    assert.notEqual(await assertAsNative(page), "0");
    await page.click("#watch");
    await page.frameLocator("iframe").locator("#next-answer").waitFor();
    for (const frame of page.frames()) assert.equal(await frame.locator("img").count(), 0);
  }
  for (const values of [{ board: "--checkpoint=ran", pieces: "L3" }, { board: markup, pieces: markup }]) {
    const page = await open(t, address("tilings", values));
    await settled(page);
    const command = await page.textContent("#command");
    assert.throws(() => shell(command), { status: 2 });
    assert.equal(await page.locator("img").count(), 0);
  }
  assert.ok(!readdirSync(folder).includes("ran"));
  await settled(await open(t, "#constructor?%%%&__proto__=1"));
});

test("the browser's own normal forms join and tell apart the same names", async (t) => {
  const graph = `민준 Zoë\n${"민준".normalize("NFD")} Bo\nＢｏ ${"Zoë".normalize("NFD")}\nBo Ｂｏ`;
  const page = await open(t, address("pairings", { graph }));
  assert.equal(await assertAsNative(page), "2");
  assert.match(await page.textContent("#notes"), /Bo and Ｂｏ are taken for two people/);
  assert.equal(await assertAsNative(await open(t, address("words", { board: "ÉT/XÉ", word: "été".normalize("NFD") }))), "2");
});

test("a board is edited by keyboard alone", async (t) => {
  const page = await open(t, "#tilings?board=2x2&pieces=L3");
  await page.focus("#layers");
  for (const key of ["Tab", "ArrowDown", "ArrowRight", "Space"]) await page.keyboard.press(key);
  assert.equal(await assertAsNative(page), "1");
  assert.match(page.url(), /board=..\/.%23/);
  for (const key of ["Tab", "Tab"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => document.activeElement.value), "monomino");
});

test("it speaks Korean, in the dark, on a narrow phone", async (t) => {
  const options = { viewport: { width: 320, height: 740 }, hasTouch: true, locale: "ko-KR", colorScheme: "dark", deviceScaleFactor: 2 };
  const page = await open(t, "#tilings?board=7x16&pieces=L3", options);
  await page.locator("#board button").first().tap();
  const count = BigInt(await assertAsNative(page));
  assert.equal(await page.textContent("#count"), `답 ${count.toLocaleString("ko")}개`);
  assert.ok(count > 0n);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(20, 23, 29)");
  await screenshot(page, "phone");
  for (const name of Object.keys(EXAMPLES)) {
    await page.selectOption("#problem", name);
    await page.waitForFunction((name) => location.hash === `#${name}` && document.getElementById("command").textContent.includes(` ${name} `), name);
    await settled(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, name);
    for (const words of await page.locator("#about, .field small, .switch").allTextContents()) assert.match(words, /[가-힣]/);
  }
  await page.click("#language");
  await page.waitForSelector("#count:has-text('The right output')");
});

test("the whole site is under 1.6 MB compressed", async (t) => {
  const built = join(process.env.CARGO_TARGET_DIR ?? "target", "site");
  const bytes = readdirSync(built).reduce((sum, name) => sum + gzipSync(readFileSync(join(built, name))).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 1_600_000);
});
