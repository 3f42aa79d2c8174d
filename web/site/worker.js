// Runs the engines, so that the page never waits for them.

import { initSync, perform } from "./engines.js";

Object.assign(self, {
  /** @param {string} line @param {number | undefined} fraction */
  showProgress: (line, fraction) => postMessage({ progress: { line, fraction } }),
});

onmessage = ({ data: { module, request } }) => {
  try {
    initSync({ module });
    postMessage(JSON.parse(perform(JSON.stringify(request))));
  } catch (error) {
    // A panic throws its message. What traps without one is an allocation that failed.
    const isMemory = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    postMessage({ error: String(error), kind: isMemory ? "memory" : "fault" });
  }
};
