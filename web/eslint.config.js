import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

// Patterns are from the top of the repository, since the drawing's script lies outside this folder.
export default defineConfig(
  { ignores: ["web/page/wasm", "web/tests/built"] },
  js.configs.recommended,
  {
    files: ["**/*.ts", "**/*.mjs"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: { project: ["page/tsconfig.json", "tests/tsconfig.json"] },
    },
    rules: {
      // TypeScript knows which names exist.
      "no-undef": "off",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
      ],
      // Names and labels from players' files must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
);
