// The reply to the question, or a judge's output. One that takes long shows its progress, and a count
// its estimate.

import { byId, make } from "./dom.js";
import { Engine } from "./engine.js";
import { histogram } from "./histogram.js";
import { request } from "./problem.js";
import { asked, questionOf } from "./question.js";
import { duration, language, roughly, say } from "./words.js";

/**
 * `total` is the number of answers to page through, and `best` has them if they came with the reply.
 * @typedef {{ total?: bigint, best?: import("./answers.js").Answer[], isUnreadable?: boolean, isStopped?: boolean }} Outcome
 */

const [counter, estimator] = [new Engine(), new Engine()];
/** The milliseconds after which a count is long. */
const PATIENCE = 700;
let timer = 0;

export const isCounting = () => counter.isBusy;

/** Asks a search for the best for what it has. Says whether there is one to ask. */
export const askToStop = () => counter.stop();

/** Ends the count, and leaves `heading` in its place. @param {string} heading */
export function stopCounting(heading) {
  counter.cancel();
  estimator.cancel();
  clearTimeout(timer);
  byId("running").hidden = true;
  byId("count").textContent = heading;
}

/** @param {import("./engine.js").Reply} reply */
export const failure = ({ kind, error }) => (kind === "memory" ? say("useTheCommand") : (error ?? ""));

/**
 * @param {import("./problem.js").Problem} problem
 * @returns {Promise<Outcome>}
 */
export async function count(problem) {
  const [{ isJudge }, question] = [problem.signature, questionOf(problem)];
  const more = isJudge ? { verb: "oracle" } : asked(question);
  stopCounting(say(["best", "clues"].includes(more.verb) ? "searching" : "counting"));
  for (const id of ["time", "estimate", "pace", "error", "notes", "output", "histogram"]) byId(id).replaceChildren();
  byId("progress").removeAttribute("value");
  timer = setTimeout(() => {
    byId("running").hidden = false;
    if (!isJudge && question.name === "count") estimate(problem);
  }, PATIENCE);

  const start = performance.now();
  const reply = await counter.perform(request(problem, more.verb, more), showProgress, more.verb === "best");
  if (reply.kind) {
    stopCounting(say(reply.kind));
    if (reply.kind !== "cancelled") byId("error").textContent = failure(reply);
    return { isUnreadable: reply.kind === "input", isStopped: reply.kind === "cancelled" };
  }
  byId("time").textContent = say("took", duration((performance.now() - start) / 1000));
  note(...(reply.warnings ?? []), ...(reply.remarks ?? []));
  const [heading, outcome = {}] = shown(isJudge ? { name: "oracle", value: "" } : question, reply.result);
  stopCounting(heading);
  return outcome;
}

/** @param {string[]} notes */
const note = (...notes) => byId("notes").append(...notes.map((note) => make("li", {}, note)));

/** @param {import("./engine.js").Progress} progress */
function showProgress({ line, fraction, terms }) {
  if (terms) byId("output").append(terms);
  if (line) byId("pace").textContent = line;
  if (fraction !== undefined) byId("progress").setAttribute("value", String(fraction));
}

/** @param {bigint} total */
const answers = (total) => (total === 1n ? say("answer") : say("answers", total.toLocaleString(language)));

/**
 * Shows the reply to a question, and gives its heading.
 * @param {import("./question.js").Question} question @param {any} result
 * @returns {[string, Outcome?]}
 */
function shown({ name, value, having }, result) {
  switch (name) {
    case "oracle":
    case "recurrence":
    case "export":
      byId("output").textContent = result;
      return [say(name === "oracle" ? "output" : name)];
    case "terms":
      return [say("terms", value)];
    case "mod":
      return [say("remainder", BigInt(result).toLocaleString(language), value)];
    case "limit":
      return [BigInt(result) === BigInt(value.replace(/\D/g, "")) ? say("atLeast", answers(BigInt(result))) : answers(BigInt(result))];
    case "by":
      if (result.length) byId("histogram").append(histogram(result, value));
      if (having) return [say("kept", result.length.toLocaleString(language))];
      return [answers(result.reduce((/** @type {bigint} */ sum, /** @type {string[]} */ row) => sum + BigInt(row[1]), 0n))];
    case "clues":
      if (!result.length) return [answers(0n)];
      return [result.length === 1 ? say("puzzle") : say("puzzles", result.length), { best: result, total: BigInt(result.length) }];
    case "least":
    case "most": {
      const [{ answers: best, stop, bound }, [first]] = [result, result.answers];
      if (!first) return [answers(0n)];
      if (stop) note(stop);
      if (!first.isProven && bound) byId("time").append(". ", say("bound", bound));
      return [say(first.isProven ? name : "unproven", first.cost), { best, total: BigInt(best.length), isStopped: Boolean(stop) }];
    }
    default:
      return [answers(BigInt(result)), { total: BigInt(result) }];
  }
}

/** @param {import("./problem.js").Problem} problem */
async function estimate(problem) {
  const { result } = await estimator.perform(request(problem, "estimate"));
  if (!result) return;
  const { log10Answers, log10Seconds, isFloor, isOutOfReach } = result;
  const answers = log10Answers === null ? "" : say("estimate", roughly(log10Answers));
  const time = log10Seconds === null ? "" : say(isFloor ? "takesAtLeast" : "takes", duration(10 ** log10Seconds));
  byId("estimate").textContent = `${answers} ${isOutOfReach ? say("outOfReach") : time}`;
}
