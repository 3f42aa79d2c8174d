// The page of `wantam trace --html`, in a frame that can reach nothing outside itself.

import { failure } from "./count.js";
import { byId, make } from "./dom.js";
import { Engine } from "./engine.js";
import { request } from "./problem.js";
import { say, title } from "./words.js";

const tracer = new Engine();

export const isTraceOpen = () => !byId("trace").hidden;

export function closeTrace() {
  tracer.cancel();
  byId("trace").replaceChildren();
  byId("trace").hidden = true;
  byId("watch").ariaExpanded = "false";
}

/** @param {import("./problem.js").Problem} problem */
export async function openTrace(problem) {
  const section = byId("trace");
  section.hidden = false;
  section.replaceChildren(make("p", { role: "status" }, say("searching")));
  byId("watch").ariaExpanded = "true";
  const reply = await tracer.perform(request(problem, "trace", { title: title(problem.signature) }));
  if (reply.kind) return section.replaceChildren(make("p", { role: "alert" }, `${say(reply.kind)}: ${failure(reply)}`));
  const frame = make("iframe", { title: say("watch"), srcdoc: reply.result });
  frame.setAttribute("sandbox", "allow-scripts");
  section.replaceChildren(frame);
  frame.onload = () => (frame.focus(), section.scrollIntoView());
}
