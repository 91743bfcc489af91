// Writes the playground and the manual into dist/, beside the package.

import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

import { build } from "esbuild";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const { metafile } = await build({
  entryPoints: {
    playground: "playground/main.ts",
    "compiler-worker": "playground/compiler/worker.ts",
    "picture-worker": "playground/picture/worker.ts",
    style: "playground/styles/style.css",
    manual: "playground/styles/manual.css",
    index: "playground/index.html",
    icon: "playground/icon.svg",
  },
  loader: { ".html": "copy", ".svg": "copy", ".hlsl": "text", ".hlsli": "text", ".frag": "text", ".shadertoy": "text", ".wgsl": "text" },
  external: ["node:*"],
  outdir: "dist",
  format: "esm",
  bundle: true,
  minify: true,
  metafile: true,
});

/** The libraries in the scripts ask that their licences go with them. */
function writeLicences() {
  const folders = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/g) ?? []));
  const licences = [...folders].map((folder) => `${relative("node_modules", folder)}\n\n${readFileSync(join(folder, "LICENSE"), "utf8")}`);
  writeFileSync("dist/third-party-licenses.txt", licences.join("\n\n"));
}

/** @param {string} path A page's path in the repository, or a link to one. */
function htmlName(path) {
  return path.replace(/README\.md/, "index.md").replace(/\.md(?=#|$)/, ".html");
}

/** @param {string} path From the root of the repository. */
function writePage(path) {
  const marked = new Marked(gfmHeadingId(), {
    walkTokens(token) {
      if (token.type === "link" && !token.href.includes("://")) token.href = htmlName(token.href);
    },
  });
  const body = marked.parse(readFileSync(join("..", path), "utf8"), { async: false });
  const file = join("dist/manual", htmlName(path));
  const root = relative(dirname(file), "dist");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(
    file,
    `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${/<h1.*?>(.*)<\/h1>/.exec(body)?.[1].replace(/<.*?>/g, "")}</title>
    <link rel="icon" href="${root}/icon.svg"><link rel="stylesheet" href="${root}/manual.css">
    <nav><a href="${root}/manual/index.html">Manual</a><a href="${root}/index.html">Playground</a></nav><main>${body}</main>`,
  );
}

writeLicences();
const docs = readdirSync("../docs", { recursive: true, encoding: "utf8" }).map((path) => join("docs", path));
for (const path of ["README.md", "ARCHITECTURE.md", "CONTRIBUTING.md", "LICENSE-MIT", "LICENSE-APACHE", ...docs]) {
  if (path.endsWith(".md")) writePage(path);
  else if (/^LICENSE|\.png$/.test(path)) cpSync(join("..", path), join("dist/manual", path));
}
