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
  await page.waitForSelector("#position:not(:empty), iframe");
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
  [["queens", "6"]],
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
  // The page leaves room for the numbers of rows and columns.
  const fromStart = (path) => {
    const numbers = path.match(/\d+/g).map(Number);
    return numbers.map((number, at) => number - numbers[at % 2]).join();
  };
  const outlines = (svg) => [...svg.matchAll(/<path d="([^"]*)"/g)].map((match) => fromStart(match[1]));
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

const texts = (page, selector) => page.locator(selector).allTextContents();
const place = async (page) => (await painted(page), (await page.getAttribute("#tree", "data-selected")).split(",").map(Number));

async function goTo(page, node) {
  await page.evaluate((node) => (location.hash = node + 1), node);
  await page.waitForFunction((node) => document.querySelector("#timeline").value === String(node), node);
}

/** The row and column, as the picture numbers them, at the corner of a mark. */
function markedAt(page, mark) {
  return page.$eval(`#picture .${mark}`, (path) => {
    const { x, y } = path.getBBox();
    const numbers = [...document.querySelectorAll("#picture .axis")].map((text) => ({ text, box: text.getBBox() }));
    const beside = (axis, start) => numbers.find(({ box }) => box[axis] > start && box[axis] < start + 20).text.textContent;
    return `row ${beside("y", y)}, column ${beside("x", x)}`;
  });
}

test("a comparison is a page of the searches side by side, wherever its flags stand", async (t) => {
  const problem = ["tilings", "3x4", "--pieces", "L3", "--compare"];
  const table = wantam(["trace", ...problem, "--json"]).trim().split("\n").map(JSON.parse);
  for (const flags of [problem, ["--compare", ...problem.slice(0, -1)]]) {
    const page = await open(t, flags);
    const [panes, tops] = [await page.locator("iframe").all(), new Set()];
    assert.equal(panes.length, 3);
    for (const [at, { search, nodes, answers }] of table.entries()) {
      const pane = panes[at].contentFrame();
      assert.equal(await pane.locator("h1").textContent(), search);
      assert.ok((await pane.locator("#summary").textContent()).startsWith(`${nodes.value.toLocaleString("en")} nodes, ${answers.value} answers`));
      await pane.locator("#verdict", { hasText: `${answers.value} answers in` }).waitFor();
      await pane.locator("#next-answer").click();
      assert.match(await pane.locator("#verdict").textContent(), /Answer 1 of/);
      tops.add((await panes[at].boundingBox()).y);
    }
    assert.equal(tops.size, 1);
    await screenshot(page, "comparison");
  }
});

for (const [problem, input] of [[["tilings", "2x3", "--pieces", "L3"]], [["pairings", "complete:4"]], [["combinations", "4", "2"]], [["covers", "-"], "a b\na\na\nb\n"]]) {
  test(`${problem[0]}: in every order, each repeated answer links to its first`, async (t) => {
    const [page, firsts] = [await open(t, [...problem, "--every-order"], input), []];
    assert.ok((await texts(page, "#legend li")).includes("repeated answer"));
    while (await page.isEnabled("#next-answer")) {
      await page.keyboard.press("n");
      const node = await selected(page);
      if (await page.isVisible("#verdict button")) {
        assert.match(await page.textContent("#verdict"), /a repeat of answer/);
        await page.click("#verdict button");
        assert.ok(firsts.includes(await selected(page)));
        await goTo(page, node);
      } else {
        firsts.push(node);
      }
    }
    assert.equal(String(firsts.length), wantam(["count", ...problem], input).trim());
  });
}

test("the cell of a dead end and the last piece are marked, where the words say", async (t) => {
  for (const problem of [["tilings", "3x4", "--pieces", "L3"], ["words", "ABX/BCX/XXA", "--word", "ABCD"]]) {
    const [page, nodes] = [await open(t, problem), logged(problem)];
    assert.equal(await page.locator("#picture .stuck, #picture .last").count(), 0);
    await goTo(page, nodes.findIndex(({ verdict }) => verdict?.startsWith("Dead end")));
    assert.ok((await page.textContent("#verdict")).endsWith(await markedAt(page, "stuck")));
    await screenshot(page, `dead-end-${problem[0]}`);
  }
  for (const problem of [["tilings", "2x4", "--pieces", "domino"], ["queens", "8"]]) {
    const page = await open(t, problem);
    for (const node of [1, 2]) {
      await goTo(page, node);
      assert.ok((await texts(page, "#path li")).at(-1).includes(await markedAt(page, "last")));
    }
  }
});

test("sibling choices have different names", async (t) => {
  for (const [problem, input] of [FAMILIES[0], [["covers", "-"], "a b\na\na\na b\nb\n"]]) {
    const [page, names] = [await open(t, problem, input), []];
    await page.keyboard.press("ArrowDown");
    for (let before; before !== (await selected(page)); await page.keyboard.press("Shift+ArrowRight")) {
      before = await selected(page);
      names.push((await texts(page, "#path li")).join());
    }
    assert.ok(names.length > 1 && new Set(names).size === names.length, names.join());
  }
});

test("Soma's choices have the letters of its picture", async (t) => {
  const page = await open(t, ["tilings", "3x3x3", "--pieces", "soma", "--once", "--limit", "30000"]);
  await page.keyboard.press("n");
  const named = (await texts(page, "#path li")).map((choice) => choice.match(/ as [./|]*(\w)/)[1]);
  assert.equal(named.length, 7);
  assert.deepEqual(new Set(await texts(page, "#picture text:not([class])")), new Set(named));
  await screenshot(page, "soma");
});

test("a word's steps are numbered, and the signs are a table", async (t) => {
  const word = await open(t, FAMILIES[2][0]);
  await word.keyboard.press("n");
  assert.deepEqual((await texts(word, "#picture .step")).sort(), [..."123456"]);
  const signs = await open(t, FAMILIES[3][0]);
  const rows = (await texts(signs, "#picture text")).filter((row) => row.startsWith("from"));
  assert.equal(rows.map((row) => row.slice(8).replaceAll(" ", "")).join(""), FAMILIES[3][0][1]);
});

test("the keys work after any control has been used", async (t) => {
  const page = await open(t, FAMILIES[0][0]);
  for (const use of [
    () => page.selectOption("#speed", "2"),
    () => page.click("#fold"),
    () => page.click("#zoom-in"),
    () => page.click("#profile button:nth-child(2)"),
    () => page.click("#timeline"),
    async () => (await page.keyboard.press("Tab"), await goTo(page, 1), await page.focus("#back"), await page.keyboard.press("Enter")),
  ]) {
    await use();
    const before = await selected(page);
    await page.keyboard.press("ArrowRight");
    assert.equal(await selected(page), before + 1, String(use));
    await page.keyboard.press("Space");
    assert.equal(await page.textContent("#play"), "Pause", String(use));
    await page.keyboard.press("Home");
  }
});

test("the sibling keys stay among siblings", async (t) => {
  const page = await open(t, ["products", "2", "2"]);
  for (const [from, key, to] of [[2, "Right", 3], [3, "Right", 3], [3, "Left", 2], [2, "Left", 2], [5, "Left", 5], [1, "Right", 4], [0, "Left", 0]]) {
    await goTo(page, from);
    await page.keyboard.press(`Shift+Arrow${key}`);
    assert.equal(await selected(page), to, `${key} from ${from}`);
  }
});

test("zooming keeps the place", async (t) => {
  const page = await open(t, ["tilings", "6x6", "--pieces", "L3"]);
  await page.uncheck("#fold");
  await goTo(page, 700);
  const start = await place(page);
  await page.keyboard.press("+");
  assert.deepEqual(await place(page), start);

  // Once the selected node is dragged out of sight, the middle stays.
  const { x, y, width } = await page.locator("#tree").boundingBox();
  await page.mouse.move(x + width - 5, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + 5, y + 5);
  await page.mouse.up();
  const [dragged] = await place(page);
  assert.ok(dragged < 0);
  await page.keyboard.press("+");
  assert.ok(Math.abs(((await place(page))[0] - width / 2) / (dragged - width / 2) - 1.6) < 0.01);
});

for (const [width, height] of [[320, 568], [360, 740], [740, 360]]) {
  test(`at ${width} by ${height} nothing overflows, and the selected node is on the screen`, async (t) => {
    const page = await open(t, ["tilings", "6x6", "--pieces", "L3"], undefined, { ...PHONE, viewport: { width, height } });
    for (const button of ["#step", "#next-answer", "#next-answer", "#back"]) {
      await page.tap(button);
      const [[x, y], box] = [await place(page), await page.locator("#tree").boundingBox()];
      assert.ok(x > 0 && box.x + x < width && y > 0 && y < box.height && box.y + y < height, `${x},${y} of ${JSON.stringify(box)}`);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    await screenshot(page, `phone-${width}`);
  });
}

test("in the dark, empty cells are dark and their letters are light", async (t) => {
  const page = await open(t, FAMILIES[2][0], undefined, { ...WIDE, colorScheme: "dark" });
  const red = (selector) => page.$eval(selector, (part) => Number(getComputedStyle(part).fill.match(/\d+/)[0]));
  assert.ok((await red("#picture g rect")) < 80 && (await red("#picture g text")) > 180);
  await page.keyboard.press("n");
  await screenshot(page, "dark");
});

test("the heading is the problem alone, and a total that was cut short is so far", async (t) => {
  const page = await open(t, ["--threads", "1", "tilings", "4x6", "--memory=1G", "--pieces", "L3", "--limit", "150"]);
  assert.equal(await page.textContent("h1"), "tilings 4x6 --pieces L3");
  await page.keyboard.press("n");
  assert.match(await page.textContent("#verdict"), /Answer 1 of \d+ so far$/);
});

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
