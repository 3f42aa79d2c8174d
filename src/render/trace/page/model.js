// The recorded tree. Nodes are numbered in the order of the search, so a subtree is a range.

export const ANSWER = 1;
export const DEAD_END = 2;
export const UNFINISHED = 4;

/** @typedef {[texts: string[], climbs: number[], flags: number[], words: number[], edits: number[], repeats: [number, number][]]} Columns */

export class Model {
  /** @param {Columns} columns as `recording.rs` writes them */
  constructor([texts, climbs, flags, words, edits, repeats]) {
    const size = flags.length;
    this.size = size;
    this.texts = texts;
    this.flags = flags;
    this.words = words;
    this.edits = edits;
    /** The earlier node that a node repeats: as an answer, or as a state that is not searched again. */
    this.firstOf = new Map(repeats);
    this.hasMerges = repeats.some(([node]) => !(flags[node] & ANSWER));
    this.parent = new Int32Array(size);
    this.depth = new Int32Array(size);
    this.firstWord = new Int32Array(size);
    this.firstEdit = new Int32Array(size);
    /** The node after each subtree. */
    this.end = new Int32Array(size);
    /** The levels below each node. */
    this.height = new Int32Array(size);
    /** The answers before each node, and at the end their total. */
    this.answersBefore = new Int32Array(size + 1);
    /** Whether the whole of each subtree was recorded. */
    this.isWhole = Uint8Array.from(flags, (flag) => (flag & UNFINISHED ? 0 : 1));
    /** @type {number[]} */
    this.answers = [];
    /** The pictures along the path last drawn. @type {{node: number, fragments: number[]}[]} */
    this.drawn = [];

    for (let node = 0, word = 0, edit = 0; node < size; node++) {
      let parent = node - 1;
      for (let climb = 0; climb < climbs[node]; climb++) parent = this.parent[parent];
      this.parent[node] = parent;
      this.depth[node] = node === 0 ? 0 : this.depth[parent] + 1;
      this.end[node] = node + 1;
      this.firstWord[node] = word;
      word += flags[node] & DEAD_END ? 2 : 1;
      this.firstEdit[node] = edit;
      while (edits[edit] !== 0) edit += edits[edit] > 0 ? 2 : 1;
      edit++;
      if (flags[node] & ANSWER) this.answers.push(node);
      this.answersBefore[node + 1] = this.answers.length;
    }
    for (let node = size - 1; node > 0; node--) {
      const parent = this.parent[node];
      this.end[parent] = Math.max(this.end[parent], this.end[node]);
      this.height[parent] = Math.max(this.height[parent], this.height[node] + 1);
      this.isWhole[parent] &= this.isWhole[node];
    }
    /** As `answersBefore`, with those that merged nodes stand for. */
    this.foundBefore = new Float64Array(size + 1);
    for (let node = 0; node < size; node++) {
      const first = this.hasMerges ? this.firstOf.get(node) : undefined;
      this.foundBefore[node + 1] = this.foundBefore[node] + (first === undefined ? flags[node] & ANSWER : this.found(first));
    }
  }

  /** @param {string} data deflated JSON in base 64 */
  static async unpack(data) {
    const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Model(await new Response(stream).json());
  }

  /** @param {number} node */
  choice(node) {
    return this.texts[this.words[this.firstWord[node]]];
  }

  /** @param {number} node a dead end */
  reason(node) {
    return this.texts[this.words[this.firstWord[node] + 1]];
  }

  /** The answers at and below a node. @param {number} node */
  answersWithin(node) {
    return this.answersBefore[this.end[node]] - this.answersBefore[node];
  }

  /** The same, with those that merged nodes stand for. @param {number} node */
  found(node) {
    return this.foundBefore[this.end[node]] - this.foundBefore[node];
  }

  /** Whether a subtree was searched to its end in vain. @param {number} node */
  hasFailed(node) {
    return this.isWhole[node] === 1 && this.found(node) === 0;
  }

  /** @param {number} node @param {number} other */
  contains(node, other) {
    return node <= other && other < this.end[node];
  }

  /** The nodes from the root to a node. @param {number} node */
  path(node) {
    const path = [];
    for (let at = node; at >= 0; at = this.parent[at]) path.push(at);
    return path.reverse();
  }

  /** @param {number} node */
  nextSibling(node) {
    return node > 0 && this.end[node] < this.end[this.parent[node]] ? this.end[node] : undefined;
  }

  /** @param {number} node */
  previousSibling(node) {
    const parent = this.parent[node];
    let at = node - 1;
    while (at > parent && this.parent[at] !== parent) at = this.parent[at];
    return at > parent ? at : undefined;
  }

  /** The SVG of a node's picture. @param {number} node */
  picture(node) {
    const { drawn, edits } = this;
    this.path(node).forEach((at, depth) => {
      if (drawn[depth]?.node === at) return;
      const fragments = [];
      for (let edit = this.firstEdit[at]; edits[edit] !== 0; edit++) {
        const code = edits[edit];
        if (code < 0) {
          fragments.push(-1 - code);
        } else {
          const start = edits[++edit];
          for (let i = start; i < start + code; i++) fragments.push(drawn[depth - 1].fragments[i]);
        }
      }
      drawn[depth] = { node: at, fragments };
    });
    return drawn[this.depth[node]].fragments.map((number) => this.texts[number]).join("");
  }
}
