// The selection, playback, and the buttons and keys that drive them.

import { Layout } from "./layout.js";
import { Model } from "./model.js";
import { Panels, element } from "./panels.js";
import { View, clamp } from "./view.js";

const model = await Model.unpack(element("data", HTMLScriptElement).text);
const layout = new Layout(model);
const view = new View(element("tree", HTMLCanvasElement), layout, { select: go, toggle });
const panels = new Panels(model, go);
const timeline = element("timeline", HTMLInputElement);
const last = model.size - 1;
let selected = 0;
/** The animation frame that playback waits for; 0 while paused. */
let playing = 0;

/** Where each button leads, if anywhere. @type {Record<string, () => number | undefined>} */
const moves = {
  "step": () => (selected < last ? selected + 1 : undefined),
  "back": () => (selected > 0 ? selected - 1 : undefined),
  "next-answer": () => model.answers[model.answersBefore[selected + 1]],
  "previous-answer": () => model.answers[model.answersBefore[selected] - 1],
};

/** @param {number} node */
function show(node) {
  selected = clamp(node, 0, last);
  timeline.valueAsNumber = selected;
  for (const [id, move] of Object.entries(moves)) {
    const button = element(id, HTMLButtonElement);
    // A disabled button would keep the focus, and swallow the keys.
    if (move() === undefined && button === document.activeElement) release();
    button.disabled = move() === undefined;
  }
  panels.show(selected);
  view.show(selected);
}

/** Takes the keys back from a control. */
function release() {
  view.canvas.focus({ preventScroll: true });
}

/** Pauses at a node, and puts it in the address so that the view can be shared. @param {number | undefined} node */
function go(node) {
  cancelAnimationFrame(playing);
  playing = 0;
  element("play", HTMLElement).textContent = "Play";
  element("verdict", HTMLElement).ariaLive = "polite";
  if (node !== undefined) show(node);
  try {
    history.replaceState(null, "", `#${selected + 1}`);
  } catch {
    // Safari refuses when it is asked too often, as by a key held down.
  }
}

function playOrPause() {
  if (playing) return go(selected);
  if (selected === last) show(0);
  element("play", HTMLElement).textContent = "Pause";
  element("verdict", HTMLElement).ariaLive = "off";
  let [then, owed] = [performance.now(), 1];
  /** @param {number} now */
  const advance = (now) => {
    // A tab in the background gets no frames, and should not catch up afterwards.
    owed += (clamp(now - then, 0, 250) / 1000) * Number(element("speed", HTMLSelectElement).value);
    then = now;
    if (owed >= 1) show(selected + Math.floor(owed));
    owed %= 1;
    playing = requestAnimationFrame(advance);
    if (selected === last) go(last);
  };
  playing = requestAnimationFrame(advance);
}

/** @param {number} node */
function toggle(node) {
  layout.toggle(node);
  go(node);
}

/** @type {Record<string, () => void>} */
const buttons = {
  ...Object.fromEntries(Object.entries(moves).map(([id, move]) => [id, () => go(move())])),
  "play": playOrPause,
  "zoom-in": () => view.zoom(1.6),
  "zoom-out": () => view.zoom(1 / 1.6),
  "fit": () => view.zoom(0),
};

/** @type {Record<string, () => void>} */
const keys = {
  "arrowright": buttons["step"],
  "arrowleft": buttons["back"],
  "shift arrowright": () => go(model.nextSibling(selected)),
  "shift arrowleft": () => go(model.previousSibling(selected)),
  "arrowup": () => go(model.parent[selected]),
  "arrowdown": () => go(model.height[selected] > 0 ? selected + 1 : undefined),
  "home": () => go(0),
  "end": () => go(last),
  "n": buttons["next-answer"],
  "p": buttons["previous-answer"],
  " ": playOrPause,
  "f": () => toggle(selected),
  "+": buttons["zoom-in"],
  "=": buttons["zoom-in"],
  "-": buttons["zoom-out"],
  "0": buttons["fit"],
};

for (const [id, action] of Object.entries(buttons)) element(id, HTMLButtonElement).addEventListener("click", action);
// After the mouse has used a control, Space should play. Someone who came by Tab keeps their place.
let isTabbing = false;
addEventListener("pointerdown", () => (isTabbing = false));
addEventListener("keydown", (event) => (isTabbing ||= event.key === "Tab"));
addEventListener("change", () => isTabbing || release());
addEventListener("click", ({ target }) => {
  if (!isTabbing && target instanceof Element && target.closest("button")) release();
});
timeline.max = String(last);
timeline.addEventListener("input", () => go(timeline.valueAsNumber));
const fold = element("fold", HTMLInputElement);
fold.addEventListener("change", () => {
  layout.reset(fold.checked);
  show(selected);
});

addEventListener("keydown", (event) => {
  const { target } = event;
  const presses = event.key === " " && (target instanceof HTMLButtonElement || target === fold);
  const chooses = target instanceof HTMLSelectElement && [" ", "ArrowUp", "ArrowDown"].includes(event.key);
  if (presses || chooses || event.ctrlKey || event.metaKey || event.altKey) return;
  // With a Korean or Cyrillic layout, a letter goes by its key's position.
  const key = /^[ -~]+$/.test(event.key) && event.key !== "Process" ? event.key : event.code.replace("Key", "");
  const action = (event.shiftKey && keys[`shift ${key.toLowerCase()}`]) || keys[key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

function followAddress() {
  show((parseInt(location.hash.slice(1)) || 1) - 1);
}

/** On a phone the tree gets what is left of the first screen. */
function measure() {
  const stage = element("stage", HTMLElement);
  stage.style.setProperty("--above", `${Math.ceil(stage.getBoundingClientRect().top + scrollY)}px`);
}

addEventListener("hashchange", followAddress);
addEventListener("resize", measure);
followAddress();
measure();
view.resize();
view.makeReadable();
