// Drives the page of `wantam trace --html` in Chromium, and checks it against `trace --json`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "wantam-"));
const file = join(folder, "trace.html");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const WIDE = { viewport: { width: 1280, height: 800 } };
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, deviceScaleFactor: 2 };

function wantam(args, input) {
  return execFileSync(process.env.WANTAM, args, { input, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

/** Opens a problem's page offline. The test fails if the page errs or asks for anything. */
async function open(t, problem, input, options = WIDE) {
  wantam(["trace", ...problem, "--html", file], input);
  const page = await browser.newPage({ ...options, offline: true });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector("#position:not(:empty)");
  return page;
}

/** The nodes of the log, each with its choices and its verdict. */
function logged(problem, input) {
  const lines = wantam(["trace", ...problem, "--json", "--no-pictures", "--limit=100000"], input);
  const nodes = [];
  for (const { event, depth, text } of lines.trim().split("\n").map(JSON.parse)) {
    if (event === "start") nodes.push({ path: [] });
    if (event === "choose") nodes.push({ path: [...nodes.at(-1).path.slice(0, depth - 1), text] });
    if (event === "answer") nodes.at(-1).verdict = `Answer ${text} of`;
    if (event === "dead end") nodes.at(-1).verdict = `Dead end: ${text}`;
  }
  return nodes;
}

const selected = async (page) => Number(await page.inputValue("#timeline"));
const painted = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => done())));
const pixels = async (page) => (await painted(page), page.$eval("#tree", (canvas) => canvas.toDataURL()));

async function assertShows(page, nodes, node) {
  assert.equal(await selected(page), node);
  assert.deepEqual(await page.locator("#path li").allTextContents(), nodes[node].path);
  assert.ok((await page.textContent("#verdict")).includes(nodes[node].verdict ?? "below"));
}

async function screenshot(page, name) {
  await painted(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

const FAMILIES = [
  [["tilings", "4x6", "--pieces", "L3"]],
  [["pairings", "king:3x4"]],
  [["words", "URLPM/XPRET/GIAET/XTNZY/XOQRS", "--word", "PRETTY"]],
  [["signs", "-+0++++--+", "--range", "-4..4"]],
  [["combinations", "6", "3"]],
  [["permutations", "4"]],
  [["subsets", "4"]],
  [["products", "2", "3", "2"]],
  [["partitions", "7"]],
  [["covers", "-"], "a b c d\na b\nc d\na c\nb d\nb c\na d\na\nb\nc\nd\n"],
  [["inputs", "-"], "n in 1..3\np[n] permutation\n"],
];

for (const [problem, input] of FAMILIES) {
  test(`${problem[0]}: the page shows the search that the log tells`, async (t) => {
    const [page, nodes] = [await open(t, problem, input), logged(problem, input)];
    const answers = nodes.flatMap((node, at) => (node.verdict?.startsWith("Answer") ? [at] : []));
    assert.equal(String(answers.length), wantam(["count", ...problem], input).trim());
    assert.ok((await page.textContent("#summary")).startsWith(`${nodes.length.toLocaleString("en")} nodes`));
    const profile = await page.locator("#profile span:last-child").allTextContents();
    assert.deepEqual(profile, profile.map((_, depth) => String(nodes.filter(({ path }) => path.length === depth).length)));

    const [firstPicture, firstPixels] = [await page.innerHTML("#picture"), await pixels(page)];
    for (const node of [1, 2, 3]) {
      await page.keyboard.press("ArrowRight");
      await assertShows(page, nodes, node);
    }
    await page.click("#back");
    await assertShows(page, nodes, 2);
    const [next, later] = answers.filter((node) => node > 2);
    await page.click("#next-answer");
    await assertShows(page, nodes, next);
    const picture = await page.innerHTML("#picture");
    assert.match(picture, /^<svg/);
    assert.notEqual(picture, firstPicture);
    assert.notEqual(await pixels(page), firstPixels);
    await page.keyboard.press("n");
    await assertShows(page, nodes, later);
    await screenshot(page, problem[0]);
    await page.keyboard.press("End");
    await assertShows(page, nodes, nodes.length - 1);
    await page.evaluate((node) => (location.hash = node + 1), next);
    await page.waitForFunction((node) => document.querySelector("#timeline").value === String(node), next);
    assert.equal(await page.innerHTML("#picture"), picture);
  });
}

test("a picture rebuilt from its edits is the one that --format svg draws", async (t) => {
  const problem = ["tilings", "2x3", "--pieces", "L3"];
  const page = await open(t, problem);
  await page.keyboard.press("n");
  const outlines = (svg) => [...svg.matchAll(/ d="([^"]*)"/g)].map((match) => match[1]);
  const [shown, all] = [outlines(await page.innerHTML("#picture")), outlines(wantam(["list", ...problem, "--format=svg"]))];
  assert.equal(shown.length, 2);
  assert.ok(shown.every((outline) => all.includes(outline)));
});

test("it plays, pauses, folds and follows the mouse", async (t) => {
  const [problem] = FAMILIES[0];
  const [page, nodes] = [await open(t, problem), logged(problem)];
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.querySelector("#timeline").valueAsNumber >= 3);
  await page.click("#play");
  const paused = await selected(page);
  await page.waitForTimeout(400);
  await assertShows(page, nodes, paused);
  await page.selectOption("#speed", "1000");
  await page.click("#play");
  await page.waitForSelector("#step:disabled");
  assert.equal(await page.textContent("#play"), "Play");

  await page.keyboard.press("Home");
  const folded = await pixels(page);
  await page.uncheck("#fold");
  assert.notEqual(await pixels(page), folded);
  await page.check("#fold");

  // With the root folded, it is alone at the top centre.
  await page.keyboard.press("f");
  assert.notEqual(await pixels(page), folded);
  const { width } = await page.locator("#tree").boundingBox();
  await page.dblclick("#tree", { position: { x: width / 2, y: 28 } });
  await page.click("#fit");
  await painted(page);
  for (let x = 30; x < width && (await selected(page)) === 0; x += 20) {
    await page.click("#tree", { position: { x, y: 100 } });
  }
  assert.equal(nodes[await selected(page)].path.length, 1);
  await page.click("#profile button:nth-child(4)");
  assert.equal(nodes[await selected(page)].path.length, 3);
  await page.keyboard.press("ArrowUp");
  assert.equal(nodes[await selected(page)].path.length, 2);
});

test("names stay text", async (t) => {
  const names = ["</script><script>alert(1)</script>", "<img/src=x/onerror=alert(2)>", 'a"&lt', "민준"];
  const page = await open(t, ["pairings", "-"], names.map((name, at) => `${name} ${names[(at + 1) % 4]}\n`).join(""));
  await page.keyboard.press("n");
  assert.deepEqual((await page.locator("#picture text").allTextContents()).sort(), names.toSorted());
  const choices = await page.textContent("#path");
  assert.ok(names.every((name) => choices.includes(name)), choices);
  assert.deepEqual([await page.locator("script").count(), await page.locator("img").count()], [2, 0]);
  await screenshot(page, "names");
});

for (const colorScheme of ["light", "dark"]) {
  test(`it fits a phone in ${colorScheme}`, async (t) => {
    const page = await open(t, FAMILIES[0][0], undefined, { ...PHONE, colorScheme });
    await page.tap("#next-answer");
    assert.match(await page.textContent("#verdict"), /Answer 1 of 18/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    const paper = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(Number(paper.match(/\d+/)[0]) < 64, colorScheme === "dark");
    await screenshot(page, `phone-${colorScheme}`);
  });
}

test("100,000 nodes make a small page that says it was cut short", async (t) => {
  const page = await open(t, ["tilings", "10x6", "--pieces", "pentominoes", "--once"], undefined, { ...WIDE, colorScheme: "dark" });
  assert.match(await page.textContent("#summary"), /^cut short after 100,000 nodes/);
  assert.ok(statSync(file).size < 2 << 20);
  await page.keyboard.press("n");
  await screenshot(page, "large");

  // A frame's work must follow the pixels and not the nodes, even with every node unfolded.
  await page.uncheck("#fold");
  await page.click("#fit");
  await page.evaluate(() => {
    const lineTo = Path2D.prototype.lineTo;
    window.lines = 0;
    Path2D.prototype.lineTo = function (x, y) {
      window.lines++;
      lineTo.call(this, x, y);
    };
  });
  await painted(page);
  await page.evaluate(() => (window.lines = 0));
  await page.keyboard.press("ArrowRight");
  await painted(page);
  const lines = await page.evaluate(() => window.lines);
  assert.ok(lines > 100 && lines < 10_000, `${lines} lines in a frame`);
  await screenshot(page, "large-unfolded");

  await page.selectOption("#speed", "1000");
  await page.click("#play");
  const start = Date.now();
  for (let frame = 0; frame < 120; frame++) await painted(page);
  t.diagnostic(`${statSync(file).size} bytes; ${Math.round(120_000 / (Date.now() - start))} frames a second in play`);
});
