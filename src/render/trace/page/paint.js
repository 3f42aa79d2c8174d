// Draws the tree. The cost of a frame follows the pixels, not the nodes: whatever is off the canvas
// is passed over, and a subtree narrower than a few pixels is one stroke.

import { ANSWER, DEAD_END, UNFINISHED } from "./model.js";
/** @import { Layout } from "./layout.js" */

/**
 * A node at `slot` and `depth` is drawn at (`x + slot * slotWidth`, `y + depth * levelHeight`).
 * @typedef {{x: number, y: number, slotWidth: number, levelHeight: number, width: number, height: number}} Camera
 * @typedef {"choice" | "answer" | "repeat" | "merged" | "deadEnd" | "failed" | "folded" | "unfinished"} Shape
 */

/** Each shape's colour and meaning. No two differ by colour alone. @type {Record<Shape, [string, string]>} */
export const SHAPES = {
  choice: ["--choice", "choice"],
  answer: ["--answer", "answer"],
  repeat: ["--answer", "repeated answer"],
  merged: ["--choice", "known state"],
  deadEnd: ["--failure", "dead end"],
  failed: ["--failure", "failed subtree"],
  folded: ["--choice", "folded"],
  unfinished: ["--path", "cut short"],
};

const NARROW = 2.5;
/** How faint the nodes are that the search has yet to reach. */
const AHEAD = 0.6;

/** @param {string} name */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}

/** Adds a shape to a path. @param {Path2D} path @param {Shape} shape @param {number} x @param {number} y @param {number} r */
export function outline(path, shape, x, y, r) {
  /** @param {number[]} points */
  const line = (...points) => {
    path.moveTo(x + points[0] * r, y + points[1] * r);
    for (let i = 2; i < points.length; i += 2) path.lineTo(x + points[i] * r, y + points[i + 1] * r);
  };
  if (shape === "answer" || shape === "repeat") {
    line(0, -1.4, 1.1, 0, 0, 1.4, -1.1, 0, 0, -1.4);
  } else if (shape === "deadEnd") {
    line(-0.75, -0.75, 0.75, 0.75);
    line(-0.75, 0.75, 0.75, -0.75);
  } else if (shape === "failed" || shape === "folded") {
    line(0, -0.9, 1.3, 1.4, -1.3, 1.4, 0, -0.9);
  } else if (shape === "unfinished") {
    line(-1, -1, 1, -1, 1, 1, -1, 1, -1, -1);
  } else {
    path.moveTo(x + 0.8 * r, y);
    path.arc(x, y, 0.8 * r, 0, 2 * Math.PI);
  }
}

/** @param {CanvasRenderingContext2D} context @param {Path2D} path @param {Shape} shape */
export function ink(context, path, shape) {
  context.fillStyle = context.strokeStyle = colour(SHAPES[shape][0]);
  context.lineWidth = 1.6;
  context.lineCap = context.lineJoin = "round";
  if (shape === "choice" || shape === "answer" || shape === "failed") context.fill(path);
  else context.stroke(path);
}

/** @param {Layout} layout @param {number} node @returns {Shape} */
function shapeOf({ model, isFolded }, node) {
  if (isFolded[node]) return model.hasFailed(node) ? "failed" : "folded";
  const flags = model.flags[node];
  if (model.firstOf.has(node)) return flags & ANSWER ? "repeat" : "merged";
  if (flags & ANSWER) return "answer";
  return flags & DEAD_END ? "deadEnd" : flags & UNFINISHED ? "unfinished" : "choice";
}

/** "950", "12k". @param {number} count */
function short(count) {
  return count < 1000 ? String(count) : `${Math.round(count / 1000)}k`;
}

/**
 * Draws the tree, and returns the nodes it drew.
 * @param {CanvasRenderingContext2D} context @param {Layout} layout @param {Camera} camera @param {number} selected
 */
export function paint(context, layout, camera, selected) {
  const { model } = layout;
  const { slotWidth, levelHeight } = camera;
  /** @param {number} slot */
  const across = (slot) => camera.x + slot * slotWidth;
  /** @param {number} node */
  const down = (node) => camera.y + model.depth[node] * levelHeight;
  const radius = Math.max(3, Math.min(6.5, slotWidth * 0.4, levelHeight * 0.3));
  const showsCounts = slotWidth >= 10 && levelHeight >= 12;

  // What the search has reached, and what lies ahead of it.
  const layers = [1, AHEAD].map((alpha) => ({
    alpha,
    edges: new Path2D(),
    /** @type {Map<Shape, Path2D>} */
    shapes: new Map(),
    /** @type {number[]} */
    counted: [],
  }));
  /** @param {number} node @param {Shape} shape @param {number} x @param {number} y */
  const mark = (node, shape, x, y) => {
    const { shapes } = layers[Number(node > selected)];
    const path = shapes.get(shape) ?? new Path2D();
    shapes.set(shape, path);
    outline(path, shape, x, y, radius);
  };
  const lastEdge = new Float64Array(model.height[0] + 1).fill(-Infinity);
  let lastStroke = -Infinity;
  let lastAnswer = -Infinity;
  const drawn = [];

  for (let node = 0; node < model.size; ) {
    const layer = layers[Number(node > selected)];
    const [x, y, depth] = [across(layout.x[node]), down(node), model.depth[node]];
    const [left, right] = [across(layout.left[node]), across(layout.right[node])];
    if (node > 0 && y > 0) {
      const from = across(layout.x[model.parent[node]]);
      const isSeen = Math.max(x, from) > 0 && Math.min(x, from) < camera.width;
      // Edges that leave the canvas fan out ever more closely, so fewer of them are needed.
      const gap = NARROW + Math.max(0, -x, x - camera.width) / 4;
      if (isSeen && x - lastEdge[depth] >= gap) {
        layer.edges.moveTo(from, y - levelHeight);
        layer.edges.lineTo(x, y);
        lastEdge[depth] = x;
      }
    }
    const isOutside = right < 0 || left > camera.width || y > camera.height + radius;
    const isNarrow = right - left < NARROW;
    if (!isOutside && isNarrow) {
      const bottom = y + (layout.isFolded[node] ? 0 : model.height[node] * levelHeight);
      if (x - lastStroke >= NARROW) {
        layer.edges.moveTo(x, y);
        layer.edges.lineTo(x, bottom);
        lastStroke = x;
        drawn.push(node);
      }
      if (model.answersWithin(node) > 0 && x - lastAnswer >= NARROW) {
        const answer = layout.isFolded[node] ? node : model.answers[model.answersBefore[node]];
        mark(answer, answer !== node && model.firstOf.has(answer) ? "repeat" : "answer", x, down(answer));
        lastAnswer = x;
        drawn.push(answer);
      }
    } else if (!isOutside && y > -radius) {
      mark(node, shapeOf(layout, node), x, y);
      if (showsCounts && layout.isFolded[node]) layer.counted.push(node);
      drawn.push(node);
    }
    node = isOutside || isNarrow || layout.isFolded[node] ? model.end[node] : node + 1;
  }

  context.clearRect(0, 0, camera.width, camera.height);
  for (const { alpha, edges } of layers) {
    Object.assign(context, { globalAlpha: alpha, strokeStyle: colour("--edge"), lineWidth: 1 });
    context.stroke(edges);
  }
  const [x, y] = [across(layout.x[selected]), down(selected)];
  const path = new Path2D();
  for (const node of model.path(selected)) path.lineTo(across(layout.x[node]), down(node));
  Object.assign(context, { globalAlpha: 1, strokeStyle: colour("--path"), lineWidth: 3 });
  context.stroke(path);

  for (const { alpha, shapes, counted } of layers) {
    context.globalAlpha = alpha;
    for (const [shape, path] of shapes) ink(context, path, shape);
    Object.assign(context, { fillStyle: colour("--ink"), font: "10px system-ui, sans-serif", textAlign: "center" });
    for (const node of counted) {
      context.fillText(short(model.end[node] - node), across(layout.x[node]), down(node) + 1.4 * radius + 11);
    }
  }

  const [ring, own] = [new Path2D(), new Path2D()];
  ring.arc(x, y, 12, 0, 2 * Math.PI);
  Object.assign(context, { globalAlpha: 1, fillStyle: colour("--paper"), strokeStyle: colour("--path"), lineWidth: 3 });
  context.fill(ring);
  context.stroke(ring);
  outline(own, shapeOf(layout, selected), x, y, 5.5);
  ink(context, own, shapeOf(layout, selected));
  return drawn;
}
