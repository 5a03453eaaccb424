// The grammars, run by the tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import * as textmate from "vscode-textmate";
import manifest from "../package.json";

const ASSEMBLY = "source.symphony";
const ISA = "source.symphony-isa";

const read = (path: string): string => readFileSync(path, "utf8");

const registry = new textmate.Registry({
  onigLib: oniguruma
    .loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")))
    .then(() => oniguruma),
  loadGrammar: async (scope) => {
    const grammar = manifest.contributes.grammars.find((it) => it.scopeName === scope);
    return grammar && textmate.parseRawGrammar(read(grammar.path), grammar.path);
  },
});

/** Each piece of text that is not blank, with its innermost scope. */
async function tokenize(scope: string, text: string): Promise<[string, string][]> {
  const grammar = await registry.loadGrammar(scope);
  assert(grammar);
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    return result.tokens.flatMap(({ startIndex, endIndex, scopes }): [string, string][] => {
      const piece = line.slice(startIndex, endIndex).trim();
      return piece ? [[piece, scopes.at(-1) ?? ""]] : [];
    });
  });
}

/** A text, and pieces of it with the start of their scopes. */
type Case = [string, Record<string, string>];

async function check(scope: string, cases: Case[]): Promise<void> {
  for (const [text, expected] of cases) {
    const tokens = await tokenize(scope, text);
    for (const [piece, wanted] of Object.entries(expected)) {
      const found = tokens.find((token) => token[0] === piece)?.[1];
      assert(found?.startsWith(wanted), `${piece} in ${text}: ${JSON.stringify(tokens)}`);
    }
  }
}

const INSTRUCTION = "keyword.other.instruction";
const DIRECTIVE = "keyword.control.directive";
const LABEL = "entity.name.function.label";
const REGISTER = "support.variable.register";
const NUMBER = "constant.numeric";
const CONSTANT = "variable.other.constant";

test("each part of a statement has its scope", () =>
  check(ASSEMBLY, [
    ["main: add r13, SP, 0xF_F", { main: LABEL, add: INSTRUCTION, SP: REGISTER, "0xF_F": NUMBER }],
    ["pub a: .b: jmp .-4", { pub: "storage.modifier", ".b": LABEL, ".-4": NUMBER }],
    [".end: mov r14, spin2", { ".end": LABEL, r14: "variable.other", spin2: "variable.other" }],
    [".done_if:\n.iffy:", { ".done_if": LABEL, ".iffy": LABEL }],
    ["li r1, A ? b : #b10", { A: CONSTANT, b: "variable.other", "#b10": NUMBER }],
    ["const .x = min(1, $)", { ".x": CONSTANT, min: "support.function", $: "constant.language" }],
    [".macro put a, b = 1", { ".macro": DIRECTIVE, put: "entity.name.function.macro" }],
    [".RAM far\n a: U8[2]\n b: Actor[4]", { U8: "storage.type", Actor: "entity.name.type" }],
    [".enum\n    UP\n    DOWN = 2", { UP: CONSTANT, DOWN: CONSTANT }],
    [".use keys ; why", { keys: "entity.name.namespace", "; why": "comment" }],
    ["include a/b as c // why", { "a/b": "string", as: DIRECTIVE, "// why": "comment" }],
    ['.incbin "a.bin"', { ".incbin": DIRECTIVE, "a.bin": "string" }],
    ['.refuse "only {MOST} fit"', { only: "string", MOST: CONSTANT, fit: "string" }],
  ]));

test("comments and strings end where the assembler ends them", () =>
  check(ASSEMBLY, [
    ["nop ; it's 玩家 😀\nret", { "; it's 玩家 😀": "comment", ret: INSTRUCTION }],
    ["U8 ';', 1", { ";": "string", "1": NUMBER }],
    ['U8 "a\\"; \\q{b}"', { '\\"': "constant.character", "\\q": "invalid", "{b}": "string" }],
    ["/* a\nb */ nop", { b: "comment.block", nop: INSTRUCTION }],
    ["mov r1, /* a\n*/ r2", { r2: REGISTER }],
    ['"a\nb"\nnop', { b: "string", nop: INSTRUCTION }],
  ]));

test("every directive that the assembler knows is one", async () => {
  const list = /DIRECTIVES[^=]*=([^;]*);/.exec(
    read("../../assembler/language/src/source/grammar/directive.rs"),
  );
  const directives = list?.[1]?.match(/(?<=")\.\w+/g) ?? [];
  assert(directives.length >= 20);
  await check(
    ASSEMBLY,
    directives.map((it): Case => [it, { [it]: DIRECTIVE }]),
  );
});

test("no word of the bundled sources lacks a scope, and nothing is left open", async () => {
  const files = readdirSync("../../asm", { recursive: true, encoding: "utf8" });
  const sources = files.filter((name) => name.endsWith(".asm"));
  assert(sources.length > 50);
  for (const name of sources) {
    const tokens = await tokenize(ASSEMBLY, `${read(`../../asm/${name}`)}\nlast:`);
    const isAmiss = ([piece, scope]: [string, string]): boolean =>
      scope.startsWith("invalid") || (scope === ASSEMBLY && /\w/.test(piece));
    assert.deepEqual(tokens.filter(isAmiss), [], name);
    assert(tokens.at(-2)?.[1].startsWith(LABEL), name);
  }
});

test("each part of a spec.isa has its scope", () =>
  check(ISA, [
    ['[settings]\nline_comments = [";"]', { "[settings]": "keyword", ";": "string" }],
    ["[fields]\nreg\nr0 00 ; why", { reg: "entity.name.type", r0: REGISTER, "; why": "comment" }],
    [
      "[instructions]\njz %a:U8(label)\n%d = %a - $end\nwhen %d[3:0] < 4: 10dd #xF\n# Jumps",
      {
        jz: INSTRUCTION,
        U8: "storage.type",
        label: "entity.name.type",
        $end: "constant.language",
        when: "keyword.control",
        dd: "variable.parameter",
        "#xF": NUMBER,
        "# Jumps": "comment",
      },
    ],
    [
      read("../../asm/isa/symphony.isa"),
      { time_0: INSTRUCTION, ret: INSTRUCTION, flags: REGISTER, aaaa: "variable.parameter" },
    ],
  ]));
