// What is asked of a problem. The address holds it beside the problem's values, as `ask=by:size`, and
// the counts whose rows are kept as `having=1`, and the seed of a pack of puzzles as `seed=7`.

import { byId, make } from "./dom.js";
import { say } from "./words.js";

/**
 * Each has the command's verb and switch, its flag with the value to start from, and the request's
 * name for that value.
 * @type {Record<string, { verb: string, switch?: string, flag?: string, first?: string, field?: string }>}
 */
const QUESTIONS = {
  count: { verb: "count" },
  mod: { verb: "count", flag: "--mod", first: "1000000007", field: "modulus" },
  limit: { verb: "count", flag: "--limit", first: "2", field: "limit" },
  by: { verb: "count", flag: "--by", first: "size", field: "by" },
  least: { verb: "best", flag: "-n", first: "1", field: "answers" },
  most: { verb: "best", switch: "--most", flag: "-n", first: "1", field: "answers" },
  clues: { verb: "clues", flag: "-n", first: "1", field: "puzzles" },
  terms: { verb: "terms", flag: "--n", first: "1..10", field: "range" },
  recurrence: { verb: "terms", switch: "--recurrence" },
  export: { verb: "export" },
};

/** @typedef {{ name: string, value: string, having?: string, seed?: number }} Question */

/** @param {import("./problem.js").Problem} problem @returns {Question} */
export function questionOf({ signature, values }) {
  const [name, ...rest] = (values.get("ask") ?? "").split(":");
  if (signature.isJudge || !Object.hasOwn(QUESTIONS, name)) return { name: "count", value: "" };
  const having = (name === "by" && values.get("having")?.trim()) || undefined;
  const seed = name === "clues" ? Number(/^\d{1,15}$/.exec(values.get("seed") ?? "") ?? 1) : undefined;
  return { name, value: rest.join(":").trim() || (QUESTIONS[name].first ?? ""), having, seed };
}

/** Its part of the engines' request. @param {Question} question */
export function asked({ name, value, having, seed }) {
  const { verb, field } = QUESTIONS[name];
  return { verb: name === "recurrence" ? name : verb, most: name === "most", having, seed, ...(field && { [field]: value }) };
}

/** Its part of the command. @param {Question} question @param {(flag: string, value: string) => string} flagged */
export function typed({ name, value, having, seed }, flagged) {
  const { verb, flag, switch: on } = QUESTIONS[name];
  const more = [having ? flagged("--having", having) : [], seed === undefined ? [] : `--seed ${seed}`];
  return { verb, flags: [on ?? [], flag ? flagged(flag, value) : [], ...more].flat() };
}

/** @param {import("./problem.js").Problem} problem whose values it changes in place @param {() => void} changed */
export function showQuestion(problem, changed) {
  const menu = /** @type {HTMLSelectElement} */ (byId("question"));
  const field = /** @type {HTMLInputElement} */ (byId("value"));
  const kept = /** @type {HTMLInputElement} */ (byId("having"));
  const show = () => {
    const { name, value, having = "" } = questionOf(problem);
    [kept.value, byId("keep").hidden] = [having, name !== "by"];
    const { flag, first = "" } = QUESTIONS[name];
    menu.value = name;
    Object.assign(field, { value, placeholder: first, hidden: !flag, ariaLabel: say(`ask.${name}`) });
    byId("hint").textContent = name === "count" ? "" : say(`hint.${name}`);
  };
  const write = (/** @type {string} */ value) => {
    if (menu.value === "count") problem.values.delete("ask");
    else problem.values.set("ask", value ? `${menu.value}:${value}` : menu.value);
    if (menu.value === "by" && kept.value) problem.values.set("having", kept.value);
    else problem.values.delete("having");
    changed();
  };
  if (!menu.length) menu.append(...Object.keys(QUESTIONS).map((value) => make("option", { value }, say(`ask.${value}`))));
  menu.onchange = () => (write(""), show());
  field.oninput = kept.oninput = () => write(field.value);
  byId("asking").hidden = Boolean(problem.signature.isJudge);
  show();
}
