// A form for any family, made from its signature.

import { boardEditor } from "./board.js";
import { make } from "./dom.js";
import { piecesEditor } from "./pieces.js";
import { isOnlyFile } from "./problem.js";
import { label, say } from "./words.js";

const EDITORS = new Map([["tilings.board", boardEditor], ["tilings.pieces", piecesEditor]]);

/**
 * @param {import("./problem.js").Problem} problem whose values it changes in place
 * @param {() => void} changed
 */
export function fields({ signature, values }, changed) {
  const [editors, switches, typed] = /** @type {HTMLElement[][]} */ ([[], [], []]);
  for (const parameter of signature.parameters) {
    const { name, kind } = parameter;
    const [words, value] = [label(signature.name, parameter), values.get(name) ?? ""];
    const set = (/** @type {string | undefined} */ value) => {
      if (value === undefined) values.delete(name);
      else values.set(name, value);
      changed();
    };
    if (kind === "switch") {
      const box = make("input", { name, type: "checkbox", checked: values.has(name) });
      box.onchange = () => set(box.checked ? "" : undefined);
      switches.push(make("label", { className: "switch" }, box, words));
      continue;
    }
    const editor = EDITORS.get(`${signature.name}.${name}`);
    const hasLines = parameter.is_file || (parameter.is_repeatable && kind === "flag");
    const rows = Math.min(12, Math.max(isOnlyFile(parameter) ? 3 : 2, value.split("\n").length + 1));
    const field = hasLines ? make("textarea", { rows }) : make("input", { type: "text" });
    Object.assign(field, { name, value, spellcheck: false, autocapitalize: "off" });
    const holder = make("div");
    const edit = () => editor && holder.replaceChildren(editor(field.value, (text) => set((field.value = text) || undefined)));
    field.oninput = () => (set(field.value || undefined), edit());
    edit();
    if (editor) editors.push(holder);
    typed.push(make("label", { className: "field" }, make("small", {}, words), field));
  }
  if (!editors.length) return [...typed, ...switches];
  const more = make("details", {}, make("summary", {}, say("more")), make("div", { className: "stack" }, ...typed));
  more.open = editors.some((holder) => !holder.querySelector("button"));
  return [...editors, ...switches, more];
}
