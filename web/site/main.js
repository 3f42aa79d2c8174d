// Ties the form, the address and the results together.

import { flagsFor, isSearching, saveAnswer, showAnswer, stopSearching } from "./answers.js";
import { count, isCounting, stopCounting } from "./count.js";
import { button, byId, make } from "./dom.js";
import { Engine } from "./engine.js";
import { EXAMPLES } from "./examples.js";
import { fields } from "./form.js";
import { address, command } from "./problem.js";
import { closeTrace, isTraceOpen, openTrace } from "./trace.js";
import { about, either, language, say, title } from "./words.js";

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
let pause = 0;

const numberShown = () => (wanted.verb === "list" ? wanted.number : 0n);
const showNumber = () => (numberField.value = String(numberShown() || ""));

function showControls() {
  const number = numberShown();
  // A button that is really disabled would drop the keyboard's focus.
  byId("previous").ariaDisabled = String(number <= 1n);
  byId("next").ariaDisabled = String(total !== undefined && number >= total);
  byId("cancel").hidden = !isCounting() && !isSearching();
  const lines = [command(problem, problem.signature.isJudge ? "oracle" : "count")];
  if (!byId("answers").hidden) lines.push(command(problem, wanted.verb, flagsFor(wanted)));
  if (isTraceOpen()) lines.push(command(problem, "trace", ["--html search.html"]));
  byId("command").textContent = lines.join("\n");
}

/** @param {import("./answers.js").Wanted} next */
function want(next) {
  wanted = next;
  showNumber();
  showAnswer(problem, wanted).then(showControls);
  showControls();
}

/** @param {bigint} number */
const turnTo = (number) => (number >= 1n && number <= (total ?? number) ? want({ verb: "list", number }) : showNumber());

/** @param {string} heading */
function stop(heading) {
  clearTimeout(pause);
  if (isCounting()) stopCounting(heading);
  if (isSearching()) stopSearching(heading);
}

async function solve() {
  stop("");
  closeTrace();
  [total, wanted] = [undefined, { verb: "list", number: 1n }];
  byId("again").hidden = true;
  const counted = count(problem);
  byId("answers").hidden = Boolean(problem.signature.isJudge);
  if (problem.signature.isJudge) showControls();
  else want(wanted);
  const result = await counted;
  total = typeof result === "bigint" ? result : undefined;
  if (result === "unreadable" || result === 0n) {
    stopSearching("");
    byId("answers").hidden = result === "unreadable";
    byId("picture").replaceChildren();
  }
  showControls();
}

function changed() {
  stop("");
  // The old count must not stand beside the new problem.
  stopCounting(say("counting"));
  pause = setTimeout(() => (history.replaceState(null, "", address(problem)), solve()), PAUSE);
}

function readAddress() {
  const [, name, query] = /^#?([^?]*)(?:\?(.*))?$/s.exec(location.hash) ?? [];
  const signature = signatures.find((signature) => signature.name === name) ?? signatures[0];
  const examples = EXAMPLES[signature.name] ?? [];
  problem = { signature, values: new URLSearchParams(signature.name === name && query !== undefined ? query : examples[0]?.[2]) };
  byId("about").textContent = about(signature);
  byId("form").replaceChildren(...fields(problem, changed));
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
byId("random").onclick = () => want({ verb: "sample", seed: Math.floor(Math.random() * 1e9) });
byId("find").onclick = () => want({ verb: "find" });
byId("save").onclick = () => saveAnswer(problem.signature.name);
byId("watch").onclick = () => (isTraceOpen() ? closeTrace() : openTrace(problem), showControls());
byId("copy").onclick = () => (getSelection()?.selectAllChildren(byId("command")), navigator.clipboard?.writeText(byId("command").textContent ?? ""));
byId("again").onclick = solve;
byId("cancel").onclick = () => {
  stop(say("cancelled"));
  showControls();
  byId("again").hidden = false;
  byId("again").focus();
};

onhashchange = readAddress;
readAddress();
