// The canvas and its camera: following the selection, dragging, zooming and pointing.

import { paint } from "./paint.js";
/** @import { Layout } from "./layout.js" */
/** @import { Camera } from "./paint.js" */

const MARGIN = 28;
const WIDEST_SLOT = 44;
/** A slot and a level at which every node can be told apart. */
const READABLE_SLOT = 15;
const READABLE_LEVEL = 16;
/** How far from a node a click may be, in pixels. */
const REACH = 18;

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

export class View {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Layout} layout
   * @param {{select: (node: number) => void, toggle: (node: number) => void}} actions
   */
  constructor(canvas, layout, actions) {
    this.canvas = canvas;
    this.layout = layout;
    this.selected = 0;
    /** @type {Camera} */
    this.camera = { x: 0, y: 0, slotWidth: READABLE_SLOT, levelHeight: READABLE_LEVEL, width: 1, height: 1 };
    /** Whether the camera keeps the whole tree in sight. */
    this.fits = true;
    /** @type {number[]} */
    this.drawn = [];
    this.frame = 0;

    layout.reveal(0);
    new ResizeObserver(() => this.resize()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    this.listen(actions);
  }

  resize() {
    const { canvas, camera } = this;
    camera.width = canvas.clientWidth;
    camera.height = canvas.clientHeight;
    canvas.width = camera.width * devicePixelRatio;
    canvas.height = camera.height * devicePixelRatio;
    this.show(this.selected);
  }

  /** Selects a node and brings it into sight. @param {number} node */
  show(node) {
    const { camera, layout } = this;
    // The node stays where it was if opening or closing a fold moves the slots under it.
    const anchor = layout.model.contains(node, this.selected) ? node : layout.model.parent[node];
    const isAnchored = Math.abs(node - this.selected) === 1 || node === this.selected;
    const before = layout.left[anchor];
    layout.reveal(node);
    if (isAnchored) camera.x += (before - layout.left[anchor]) * camera.slotWidth;
    this.selected = node;
    this.scale(this.fits ? 0 : camera.slotWidth);

    const [x, y] = this.position(node);
    if (x < MARGIN || x > camera.width - MARGIN) camera.x += camera.width / 2 - x;
    if (y < MARGIN || y > camera.height - MARGIN) camera.y += camera.height / 2 - y;
    this.redraw();
  }

  /** Sets the width of a slot, within its limits, and the height of a level to suit. @param {number} slotWidth */
  scale(slotWidth) {
    const { camera, layout } = this;
    const fitting = Math.min(WIDEST_SLOT, (camera.width - 2 * MARGIN) / layout.slots);
    camera.slotWidth = clamp(slotWidth, fitting, 2 * WIDEST_SLOT);
    this.fits = camera.slotWidth === fitting;
    const level = Math.min(72, (camera.height - 2 * MARGIN) / Math.max(1, layout.model.height[0]));
    camera.levelHeight = this.fits ? level : Math.max(level, Math.min(READABLE_LEVEL, camera.slotWidth));
  }

  /** What the reader is looking at: the selected node, or the middle if that has been dragged out of sight. */
  focus() {
    const { width, height } = this.camera;
    const [x, y] = this.position(this.selected);
    return x >= 0 && x <= width && y >= 0 && y <= height ? [x, y] : [width / 2, height / 2];
  }

  /** Zooms about a point. @param {number} factor @param {number[]} [point] */
  zoom(factor, point = this.focus()) {
    const { camera } = this;
    const [slot, depth] = [(point[0] - camera.x) / camera.slotWidth, (point[1] - camera.y) / camera.levelHeight];
    this.scale(camera.slotWidth * factor);
    camera.x = point[0] - slot * camera.slotWidth;
    camera.y = point[1] - depth * camera.levelHeight;
    this.redraw();
  }

  /** Zooms in on the selected node if the nodes are too close to tell apart. */
  makeReadable() {
    const { slotWidth, levelHeight } = this.camera;
    if (slotWidth < READABLE_SLOT / 2 || levelHeight < READABLE_LEVEL / 2) {
      this.zoom(Math.max(1.01, READABLE_SLOT / slotWidth));
    }
  }

  /** @param {number} node */
  position(node) {
    const { camera, layout } = this;
    return [camera.x + layout.x[node] * camera.slotWidth, camera.y + layout.model.depth[node] * camera.levelHeight];
  }

  /** Keeps the tree on the canvas, and paints it at the next frame. */
  redraw() {
    const { camera, layout } = this;
    const spare = camera.width - layout.slots * camera.slotWidth;
    camera.x = spare >= 2 * MARGIN ? spare / 2 : clamp(camera.x, spare - MARGIN, MARGIN);
    const lowest = camera.height - MARGIN - layout.model.height[0] * camera.levelHeight;
    camera.y = clamp(camera.y, Math.min(lowest, MARGIN), MARGIN);
    this.canvas.dataset.selected = this.position(this.selected).map(Math.round).join();
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      const context = this.canvas.getContext("2d");
      if (!context) return;
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      this.drawn = paint(context, layout, camera, this.selected);
    });
  }

  /** The node under the pointer, if there is one. @param {MouseEvent} event */
  nodeAt({ offsetX, offsetY }) {
    let nearest;
    let least = REACH;
    for (const node of this.drawn) {
      const [x, y] = this.position(node);
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < least) [nearest, least] = [node, distance];
    }
    return nearest;
  }

  /** @param {{select: (node: number) => void, toggle: (node: number) => void}} actions */
  listen({ select, toggle }) {
    const { canvas, camera } = this;
    /** The pointers that are down. @type {Map<number, number[]>} */
    const pointers = new Map();
    let travel = 0;
    /** @type {number | undefined} */
    let clicked;

    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      travel = 0;
    });
    canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      const from = pointers.get(event.pointerId);
      if (!from) {
        const node = this.nodeAt(event);
        canvas.title = node === undefined ? "" : this.layout.model.choice(node);
        canvas.style.cursor = node === undefined ? "" : "pointer";
        return;
      }
      const to = [event.offsetX, event.offsetY];
      pointers.set(event.pointerId, to);
      travel += Math.hypot(to[0] - from[0], to[1] - from[1]);
      const other = [...pointers.values()].find((point) => point !== to);
      if (other) {
        /** @param {number[]} point */
        const span = (point) => Math.max(1, Math.hypot(point[0] - other[0], point[1] - other[1]));
        this.zoom(span(to) / span(from), other);
      } else {
        camera.x += to[0] - from[0];
        camera.y += to[1] - from[1];
        this.redraw();
      }
    });
    canvas.addEventListener("click", (event) => {
      // The first click may have moved the tree, so the second goes by what the first hit.
      if (event.detail < 2) clicked = travel < 5 ? this.nodeAt(event) : undefined;
      if (clicked !== undefined) (event.detail === 2 ? toggle : select)(clicked);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32;
      camera.x -= event.deltaX * unit;
      this.zoom(Math.exp((-event.deltaY * unit) / 300), [event.offsetX, event.offsetY]);
    }, { passive: false });
  }
}
