import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "**/target/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { ignores: ["www/**"], languageOptions: { globals: globals.node } },
];
