// One answer at a time: by its number, at random, or the quickest to find.

import { failure } from "./count.js";
import { byId, drawing, make } from "./dom.js";
import { Engine } from "./engine.js";
import { request } from "./problem.js";
import { language, say } from "./words.js";

/** @typedef {{ verb: "list", number: bigint } | { verb: "sample", seed: number } | { verb: "find" }} Wanted */

const finder = new Engine();
/** The drawing of the answer on show. */
let svg = "";

export const isSearching = () => finder.isBusy;

/** @param {string} caption */
export function stopSearching(caption) {
  finder.cancel();
  byId("caption").textContent = caption;
}

/** @param {Wanted} wanted */
export function flagsFor(wanted) {
  if (wanted.verb === "sample") return [`--seed ${wanted.seed}`];
  if (wanted.verb === "find") return [];
  return [...(wanted.number > 1n ? [`--skip ${wanted.number - 1n}`] : []), "--limit 1"];
}

/** @param {import("./problem.js").Problem} problem @param {Wanted} wanted */
export async function showAnswer(problem, wanted) {
  const [picture, save] = [byId("picture"), /** @type {HTMLButtonElement} */ (byId("save"))];
  const more = wanted.verb === "list" ? { skip: String(wanted.number - 1n), limit: 1 } : wanted;
  stopSearching(say("searching"));
  picture.classList.add("stale");
  save.disabled = true;

  const reply = await finder.perform(request(problem, wanted.verb, more));
  const [answer] = reply.result ?? [];
  picture.classList.remove("stale");
  picture.ariaLabel = answer?.text ?? null;
  if (!answer) {
    picture.replaceChildren();
    return stopSearching(reply.kind ? `${say(reply.kind)}: ${failure(reply)}` : say("none"));
  }
  [svg, save.disabled] = [answer.svg, false];
  picture.replaceChildren(answer.isDrawn ? enlarged(drawing(svg)) : make("pre", {}, answer.text.trimEnd() || "∅"));
  stopSearching(wanted.verb === "list" ? say("numbered", wanted.number.toLocaleString(language)) : say(wanted.verb === "find" ? "found" : "drawn"));
}

/** @param {Element} picture */
function enlarged(picture) {
  picture.setAttribute("width", String(1.6 * Number(picture.getAttribute("width"))));
  return picture;
}

/** @param {string} name */
export function saveAnswer(name) {
  const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  make("a", { href, download: `${name}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
