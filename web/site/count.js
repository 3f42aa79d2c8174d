// The count, or a judge's output. One that takes long shows its estimate and its progress.

import { byId, make } from "./dom.js";
import { Engine } from "./engine.js";
import { request } from "./problem.js";
import { duration, language, roughly, say } from "./words.js";

const [counter, estimator] = [new Engine(), new Engine()];
/** The milliseconds after which a count is long. */
const PATIENCE = 700;
let timer = 0;

export const isCounting = () => counter.isBusy;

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
 * @returns {Promise<bigint | "unreadable" | undefined>} nothing, if it ended without a count
 */
export async function count(problem) {
  const { isJudge } = problem.signature;
  stopCounting(say("counting"));
  for (const id of ["time", "estimate", "pace", "error", "notes", "output"]) byId(id).replaceChildren();
  byId("progress").removeAttribute("value");
  timer = setTimeout(() => {
    byId("running").hidden = false;
    if (!isJudge) estimate(problem);
  }, PATIENCE);

  const start = performance.now();
  const reply = await counter.perform(request(problem, isJudge ? "oracle" : "count"), ({ line, fraction }) => {
    byId("pace").textContent = line;
    if (fraction !== undefined) byId("progress").setAttribute("value", String(fraction));
  });
  if (reply.kind) {
    stopCounting(say(reply.kind));
    byId("error").textContent = failure(reply);
    return reply.kind === "input" ? "unreadable" : undefined;
  }
  byId("time").textContent = say("took", duration((performance.now() - start) / 1000));
  byId("notes").append(...[...(reply.warnings ?? []), ...(reply.remarks ?? [])].map((note) => make("li", {}, note)));
  if (isJudge) {
    stopCounting(say("output"));
    byId("output").textContent = reply.result;
    return undefined;
  }
  const total = BigInt(reply.result);
  stopCounting(total === 1n ? say("answer") : say("answers", total.toLocaleString(language)));
  return total;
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
