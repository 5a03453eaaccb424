// Bundles the extension, and puts the licences of what is in the bundle beside it.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { metafile } = buildSync({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

function licence(folder: string): string {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (file === undefined) {
    throw new Error(`${folder} has no licence file`);
  }
  const name = folder.split("node_modules/").at(-1);
  return `======== ${name}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
}

const folders = Object.keys(metafile.inputs).flatMap(
  (input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
writeFileSync("dist/THIRD-PARTY.txt", [...new Set(folders)].sort().map(licence).join("\n"));
copyFileSync("../../LICENSE", "dist/LICENSE.txt");
