// The text around the tree: the selected node, its path, the profile by depth, and the legend.
// Users' words only ever become text nodes. Pictures were escaped when they were drawn.

import { ANSWER, DEAD_END } from "./model.js";
import { SHAPES, ink, outline } from "./paint.js";
/** @import { Model } from "./model.js" */
/** @import { Shape } from "./paint.js" */

const PROFILE_ROWS = 32;
const PATH_ROWS = 60;

/**
 * @template {HTMLElement} T
 * @param {string} id @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {(Node | string)[]} children
 */
function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const grouped = new Intl.NumberFormat("en").format;

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export class Panels {
  /** @param {Model} model @param {(node: number) => void} select */
  constructor(model, select) {
    this.model = model;
    this.select = select;
    this.selected = 0;
    this.depthsPerRow = Math.ceil((model.height[0] + 1) / PROFILE_ROWS);
    this.profileRows = this.fillProfile();
    this.fillLegend();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.fillLegend());
  }

  /** @param {number} node */
  show(node) {
    const { model } = this;
    this.selected = node;
    element("position", HTMLElement).textContent =
      `Node ${grouped(node + 1)} of ${grouped(model.size)}, depth ${grouped(model.depth[node])}`;
    const [className, textContent] = this.verdict(node);
    const verdict = Object.assign(element("verdict", HTMLElement), { className, textContent });
    const first = model.firstOf.get(node);
    if (first !== undefined) {
      const name = model.flags[node] & ANSWER ? `answer ${grouped(model.answersBefore[first] + 1)}` : `node ${grouped(first + 1)}`;
      verdict.append(" ", this.link(() => first, name));
    }

    const picture = element("picture", HTMLElement);
    picture.innerHTML = model.picture(node);
    const svg = picture.querySelector("svg");
    if (svg) {
      // Small pictures are enlarged; the style sheet shrinks large ones.
      const { width, height } = svg.viewBox.baseVal;
      Object.assign(svg.style, { width: `${1.6 * width}px`, height: `${1.6 * height}px` });
    }

    const path = element("path", HTMLOListElement);
    const steps = model.path(node).slice(1).slice(-PATH_ROWS);
    path.start = model.depth[node] - steps.length + 1;
    path.replaceChildren(...steps.map((step) => make("li", this.link(() => step, model.choice(step)))));
    path.scrollTop = path.scrollHeight;

    const current = Math.floor(model.depth[node] / this.depthsPerRow);
    this.profileRows.forEach((row, at) => (row.ariaCurrent = at === current ? "true" : null));
  }

  /** A node's class and sentence. @param {number} node */
  verdict(node) {
    const { model } = this;
    if (model.flags[node] & ANSWER) {
      const total = `${grouped(model.answers.length)}${model.isWhole[0] ? "" : " so far"}`;
      const answer = `Answer ${grouped(model.answersBefore[node] + 1)} of ${total}${model.hasMerges ? " visited" : ""}`;
      return ["answer", model.firstOf.has(node) ? `◇ ${answer}, a repeat of` : `◆ ${answer}`];
    }
    if (model.firstOf.has(node)) return ["", `○ ${counted(model.found(node), "answer")} below, as is known from`];
    if (model.flags[node] & DEAD_END) return ["failure", `✕ Dead end: ${model.reason(node)}`];
    const nodes = counted(model.end[node] - node - 1, "node");
    if (model.hasFailed(node)) return ["failure", `▲ No answer in the ${nodes} below`];
    const found = `${counted(model.found(node), "answer")} in the ${nodes} below`;
    return ["", model.isWhole[node] ? found : `${found}, before the trace was cut short`];
  }

  /** @param {() => number} target @param {(Node | string)[]} children */
  link(target, ...children) {
    const button = make("button", ...children);
    button.addEventListener("click", () => this.select(target()));
    return button;
  }

  fillProfile() {
    const { model, depthsPerRow } = this;
    /** @param {number} node */
    const rowOf = (node) => Math.floor(model.depth[node] / depthsPerRow);
    const counts = Array(Math.floor(model.height[0] / depthsPerRow) + 1).fill(0);
    for (let node = 0; node < model.size; node++) counts[rowOf(node)]++;
    const rows = counts.map((count, row) => {
      const bar = make("i");
      bar.style.width = `${(100 * count) / Math.max(...counts)}%`;
      const [first, last] = [row * depthsPerRow, Math.min((row + 1) * depthsPerRow - 1, model.height[0])];
      const next = () => {
        let node = this.selected;
        do node = (node + 1) % model.size;
        while (rowOf(node) !== row);
        return node;
      };
      const label = first === last ? `${first}` : `${first}–${last}`;
      const button = this.link(next, make("span", label), bar, make("span", grouped(count)));
      button.title = "Go to the next node at this depth";
      return button;
    });
    const profile = element("profile", HTMLElement);
    profile.classList.toggle("ranges", model.height[0] >= 100);
    profile.replaceChildren(...rows);
    return rows;
  }

  fillLegend() {
    const shapes = /** @type {Shape[]} */ (Object.keys(SHAPES));
    const { isWhole, firstOf, hasMerges } = this.model;
    /** @type {Partial<Record<Shape, boolean>>} */
    const occurs = { unfinished: !isWhole[0], repeat: firstOf.size > 0 && !hasMerges, merged: hasMerges };
    const needed = shapes.filter((shape) => occurs[shape] ?? true);
    element("legend", HTMLElement).replaceChildren(...needed.map((shape) => {
      const [canvas, path] = [make("canvas"), new Path2D()];
      canvas.width = canvas.height = 44;
      outline(path, shape, 11, 11, 5.5);
      const context = canvas.getContext("2d");
      context?.scale(2, 2);
      if (context) ink(context, path, shape);
      return make("li", canvas, SHAPES[shape][1]);
    }));
  }
}
