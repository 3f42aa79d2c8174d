// The editor of a tiling's pieces. It reads and writes the list that `--pieces` takes.

import { button, drawing, make } from "./dom.js";
import { grid } from "./grid.js";
import { say } from "./words.js";

/** The pieces on offer, with the pictures on their buttons. A set has none. */
const OFFERED = new Map(Object.entries({
  monomino: "#", domino: "##", I3: "###", L3: "#./##",
  I4: "####", O4: "##/##", T4: "###/.#.", L4: "###/#..", S4: ".##/##.",
  F5: ".##/##./.#.", I5: "#####", L5: "####/#...", N5: "###./..##", P5: "###/##.", T5: "###/.#./.#.",
  U5: "#.#/###", V5: "#../#../###", W5: "#../##./.##", X5: ".#./###/.#.", Y5: "####/.#..", Z5: "##./.#./.##",
  tetrominoes: "", pentominoes: "", hexominoes: "", soma: "",
}));
const PAD = 6;

/** @param {string} name */
function icon(name) {
  const rows = (OFFERED.get(name) ?? name).split("/");
  if (!rows.every((row) => /^[#.]+$/.test(row))) return say(name);
  const squares = rows.flatMap((marks, y) => [...marks].map((mark, x) => (mark === "#" ? `M${7 * x} ${7 * y}h6v6h-6z` : "")));
  const size = `width="${7 * rows[0].length}" height="${7 * rows.length}"`;
  return drawing(`<svg xmlns="http://www.w3.org/2000/svg" ${size}><path d="${squares.join("")}"/></svg>`);
}

/** The squares that are on, as one word, without the empty margin. @param {boolean[][]} rows */
function picture(rows) {
  const span = (/** @type {boolean[]} */ isUsed) => [isUsed.indexOf(true), isUsed.lastIndexOf(true) + 1];
  const down = span(rows.map((row) => row.includes(true)));
  const across = span(rows[0].map((_, column) => rows.some((row) => row[column])));
  return rows.slice(...down).map((row) => row.slice(...across).map((isOn) => (isOn ? "#" : ".")).join("")).join("/");
}

/** @param {string} text @param {(text: string) => void} changed */
export function piecesEditor(text, changed) {
  const entries = text.includes("\n") ? [] : text.split(",").map((entry) => entry.trim()).filter(Boolean);
  /** Each piece's name, and its copies as typed. */
  const chosen = new Map(entries.map((entry) => [entry.split(":")[0], entry.split(":").slice(1).join(":")]));
  const write = () => changed([...chosen].map(([name, copies]) => (copies ? `${name}:${copies}` : name)).join(","));
  const [offers, counts] = [make("div", { id: "offers", className: "row pieces" }), make("div", { className: "row pieces" })];

  const drawCounts = () => counts.replaceChildren(...[...chosen].map(([name, value]) => {
    const copies = make("input", { value, size: 4, placeholder: say("anyNumber"), ariaLabel: say("copies", name) });
    copies.oninput = () => (chosen.set(name, copies.value.trim()), write());
    return make("label", {}, icon(name), "×", copies);
  }));
  const offer = (/** @type {string} */ name) => {
    const element = button(() => {
      if (!chosen.delete(name)) chosen.set(name, "");
      element.ariaPressed = String(chosen.has(name));
      drawCounts();
      write();
    }, icon(name));
    offers.append(Object.assign(element, { value: name, title: name, ariaLabel: say(name), ariaPressed: String(chosen.has(name)) }));
    return element;
  };
  new Set([...OFFERED.keys(), ...chosen.keys()]).forEach(offer);
  drawCounts();

  const pad = make("div", { id: "pad", className: "layers" });
  /** @type {boolean[][]} */
  let squares;
  const clear = () => {
    squares = Array.from({ length: PAD }, () => Array(PAD).fill(false));
    pad.replaceChildren(grid(squares, () => {}));
  };
  const add = button(() => {
    const name = picture(squares);
    if (name && !chosen.has(name)) ([...offers.querySelectorAll("button")].find(({ value }) => value === name) ?? offer(name)).click();
    clear();
  }, say("addPiece"));
  clear();
  const own = make("details", {}, make("summary", {}, say("drawPiece")), make("div", { className: "stack" }, pad, make("div", {}, add)));
  return make("div", { className: "stack" }, make("h2", {}, say("pieces")), offers, counts, own);
}
