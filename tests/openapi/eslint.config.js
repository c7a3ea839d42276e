import js from "@eslint/js";

export default [
  js.configs.recommended,
  // tsc finds undefined names, and knows which ones Node and browsers have.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
];
