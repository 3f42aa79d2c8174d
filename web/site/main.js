// Ties the form, the address and the results together.

import { flagsFor, isSearching, saveAnswer, showAnswer, showBest, stopSearching } from "./answers.js";
import { askToStop, count, isCounting, stopCounting } from "./count.js";
import { button, byId, download, make } from "./dom.js";
import { Engine } from "./engine.js";
import { EXAMPLES } from "./examples.js";
import { fields } from "./form.js";
import { address, command, flagged } from "./problem.js";
import { questionOf, showQuestion, typed } from "./question.js";
import { saveSheets, showSheets, stopPrinting } from "./sheets.js";
import { closeTrace, isTraceOpen, openTrace } from "./trace.js";
import { about, either, language, say, title } from "./words.js";

/** The questions whose output is a file, with its name. @type {Record<string, string>} */
const FILES = { terms: "b-file.txt", export: "cover.dlx" };

/** @typedef {import("./problem.js").Signature} Signature */

/** The milliseconds that typing or drawing may pause without starting a search. */
const PAUSE = 120;
const menu = /** @type {HTMLSelectElement} */ (byId("problem"));
const numberField = /** @type {HTMLInputElement} */ (byId("number"));

/** @type {Signature[]} */
const JUDGES = ["boardcover", "picnic", "boggle", "guess"].map((name) => ({
  name,
  isJudge: true,
  about: "Paste the judge's input, and get the right output",
  parameters: [{ name: "input", kind: "positional", placeholder: "FILE", help: "", is_required: true, is_repeatable: false, is_file: true }],
}));

document.documentElement.lang = language;
for (const element of document.querySelectorAll("[data-say]")) element.textContent = say(element.getAttribute("data-say") ?? "");
for (const element of document.querySelectorAll("[data-label]")) element.ariaLabel = say(element.getAttribute("data-label") ?? "");
byId("language").textContent = say("otherLanguage");
byId("language").onclick = () => (location.search = language === "ko" ? "lang=en" : "lang=ko");

const first = await new Engine().perform({ verb: "signatures" });
if (first.kind) {
  stopCounting(say("fault"));
  throw new Error((byId("error").textContent = first.error ?? ""));
}
/** @type {Signature[]} */
const signatures = [...first.result, ...JUDGES];

/** @type {import("./problem.js").Problem} */
let problem;
/** @type {import("./answers.js").Wanted} */
let wanted;
/** @type {bigint | undefined} */
let total;
/** @type {import("./answers.js").Answer[] | undefined} */
let best;
let pause = 0;

const numberShown = () => (wanted.verb === "list" ? wanted.number : 0n);
const showNumber = () => (numberField.value = String(numberShown() || ""));

function showControls() {
  const number = numberShown();
  // A button that is really disabled would drop the keyboard's focus.
  byId("previous").ariaDisabled = String(number <= 1n);
  byId("next").ariaDisabled = String(total !== undefined && number >= total);
  byId("cancel").hidden = !isCounting() && !isSearching();
  const question = questionOf(problem);
  for (const id of ["random", "find", "any"]) byId(id).hidden = question.name !== "count";
  for (const id of ["solution", "another"]) byId(id).hidden = question.name !== "clues";
  byId("file").hidden = !Object.hasOwn(FILES, question.name) || isCounting() || !byId("output").firstChild;
  const { verb, flags } = typed(question, flagged);
  const lines = [command(problem, problem.signature.isJudge ? "oracle" : verb, flags)];
  if (!byId("answers").hidden && question.name === "count") lines.push(command(problem, wanted.verb, flagsFor(wanted)));
  if (!byId("answers").hidden) lines.push(...showSheets(problem, wanted));
  if (isTraceOpen()) lines.push(command(problem, "trace", ["--html search.html"]));
  byId("command").textContent = lines.join("\n");
}

/** @param {import("./answers.js").Wanted} next */
function want(next) {
  wanted = next;
  showNumber();
  if (best) showBest(best, numberShown());
  else showAnswer(problem, wanted).then(showControls);
  showControls();
}

/** @param {bigint} number */
const turnTo = (number) => (number >= 1n && number <= (total ?? number) ? want({ verb: "list", number }) : showNumber());

/** @param {string} heading */
function stop(heading) {
  clearTimeout(pause);
  stopPrinting();
  if (isCounting()) stopCounting(heading);
  if (isSearching()) stopSearching(heading);
}

async function solve() {
  stop("");
  closeTrace();
  [total, best, wanted] = [undefined, undefined, { verb: "list", number: 1n }];
  byId("again").hidden = true;
  const counted = count(problem);
  const isListed = !problem.signature.isJudge && questionOf(problem).name === "count";
  byId("answers").hidden = !isListed;
  if (isListed) want(wanted);
  else showControls();
  const outcome = await counted;
  ({ total, best } = outcome);
  if (outcome.isUnreadable || total === 0n) {
    stopSearching("");
    byId("answers").hidden = Boolean(outcome.isUnreadable);
    byId("picture").replaceChildren();
    byId("picture").ariaLabel = null;
  }
  if (best) {
    byId("answers").hidden = false;
    want(wanted);
  }
  showControls();
  if (outcome.isStopped) offerAgain();
}

function offerAgain() {
  byId("again").hidden = false;
  byId("again").focus();
}

function changed() {
  stop("");
  // The old count must not stand beside the new problem.
  stopCounting(say("counting"));
  for (const id of ["output", "histogram"]) byId(id).replaceChildren();
  pause = setTimeout(() => (history.replaceState(null, "", address(problem)), solve()), PAUSE);
}

function readAddress() {
  const [, name, query] = /^#?([^?]*)(?:\?(.*))?$/s.exec(location.hash) ?? [];
  const signature = signatures.find((signature) => signature.name === name) ?? signatures[0];
  const examples = EXAMPLES[signature.name] ?? [];
  problem = { signature, values: new URLSearchParams(signature.name === name && query !== undefined ? query : examples[0]?.[2]) };
  byId("about").textContent = about(signature);
  byId("form").replaceChildren(...fields(problem, changed));
  showQuestion(problem, changed);
  if (menu.value !== signature.name || !byId("examples").firstChild) {
    const open = (/** @type {Record<string, string>} */ values) => (location.hash = address({ signature, values: new URLSearchParams(values) }));
    byId("examples").replaceChildren(...examples.map((example) => button(() => open(example[2]), either(example))));
  }
  menu.value = signature.name;
  solve();
}

/** @param {string} key @param {Signature[]} members */
const group = (key, members) => make("optgroup", { label: say(key) }, ...members.map((it) => make("option", { value: it.name }, title(it))));
menu.append(group("families", first.result), group("judges", JUDGES));
menu.onchange = () => (byId("examples").replaceChildren(), (location.hash = menu.value));
byId("form").onsubmit = (event) => event.preventDefault();

byId("previous").onclick = () => turnTo(numberShown() - 1n);
byId("next").onclick = () => turnTo(numberShown() + 1n);
numberField.onchange = () => turnTo(/^[\d,\s]+$/.test(numberField.value) ? BigInt(numberField.value.replace(/\D/g, "")) : 0n);
const seed = () => Math.floor(Math.random() * 1e9);
byId("random").onclick = () => want({ verb: "sample", seed: seed() });
byId("find").onclick = () => want({ verb: "find" });
byId("any").onclick = () => want({ verb: "find", seed: seed() });
byId("solution").onclick = () => ((byId("solution").ariaPressed = String(byId("solution").ariaPressed !== "true")), want(wanted));
byId("another").onclick = () => (problem.values.set("seed", String(seed())), changed());
byId("file").onclick = () => download(FILES[questionOf(problem).name], byId("output").textContent ?? "", "text/plain");
byId("save").onclick = () => saveAnswer(problem.signature.name);
byId("sheets").ontoggle = byId("sheets").oninput = showControls;
byId("print").onclick = () => saveSheets(problem, wanted);
byId("watch").onclick = () => (isTraceOpen() ? closeTrace() : openTrace(problem), showControls());
byId("copy").onclick = () => (getSelection()?.selectAllChildren(byId("command")), navigator.clipboard?.writeText(byId("command").textContent ?? ""));
byId("again").onclick = solve;
byId("cancel").onclick = () => {
  // A search for the best replies with what it has. A second click does not wait for that.
  if (askToStop()) return void (byId("count").textContent = say("stopping"));
  stop(say("cancelled"));
  showControls();
  offerAgain();
};

onhashchange = readAddress;
readAddress();
