// Which nodes are shown, and where. Each shown leaf has a slot of its own, and a parent stands
// midway between its first and last children.

/** @import { Model } from "./model.js" */

/** The slots of a folded subtree, which leave room for its count. */
const FOLDED_SLOTS = 1.6;

export class Layout {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.foldsFailures = true;
    /** The nodes that the reader has folded or unfolded. @type {Map<number, boolean>} */
    this.byHand = new Map();
    this.isFolded = new Uint8Array(model.size);
    /** In slots: each shown node's centre, and the edges of its subtree. */
    this.x = new Float64Array(model.size);
    this.left = new Float64Array(model.size);
    this.right = new Float64Array(model.size);
    this.shown = new Int32Array(model.size);
    this.slots = 1;
    /** The folded nodes that are held open because the selection is below them. */
    this.heldOpen = "unknown";
  }

  /** @param {number} node */
  wouldFold(node) {
    const { model } = this;
    if (model.height[node] === 0) return false;
    const byHand = this.byHand.size > 0 ? this.byHand.get(node) : undefined;
    return byHand ?? (this.foldsFailures && node > 0 && model.hasFailed(node));
  }

  /** @param {number} node */
  toggle(node) {
    this.byHand.set(node, !this.wouldFold(node));
    this.heldOpen = "unknown";
  }

  /** @param {boolean} foldsFailures */
  reset(foldsFailures) {
    this.foldsFailures = foldsFailures;
    this.byHand.clear();
    this.heldOpen = "unknown";
  }

  /** Lays the tree out again if that is needed to show a node. @param {number} selected */
  reveal(selected) {
    const { model, x, left, right, shown, isFolded } = this;
    const heldOpen = model.path(selected).filter((node) => node !== selected && this.wouldFold(node)).join();
    if (heldOpen === this.heldOpen) return;
    this.heldOpen = heldOpen;

    let count = 0;
    this.slots = 0;
    for (let node = 0; node < model.size; node = isFolded[node] ? model.end[node] : node + 1) {
      const folds = this.wouldFold(node) && (node === selected || !model.contains(node, selected));
      isFolded[node] = Number(folds);
      shown[count++] = node;
      left[node] = this.slots;
      if (folds || model.height[node] === 0) this.slots += folds ? FOLDED_SLOTS : 1;
      right[node] = this.slots;
      x[node] = (left[node] + right[node]) / 2;
    }
    // Backwards, a parent's last child is met first, and its first child just before itself.
    while (--count > 0) {
      const node = shown[count];
      const parent = model.parent[node];
      if (model.end[node] === model.end[parent]) {
        right[parent] = right[node];
        x[parent] = x[node];
      }
      if (node === parent + 1) x[parent] = (x[parent] + x[node]) / 2;
    }
  }
}
