import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/browser/*.js", "benches/page/*.js"], languageOptions: { globals: globals.node } },
];
