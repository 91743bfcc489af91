/** The playground: compiles as you type, and keeps its state in the address, so that a link holds the source. */

import { Compiler, type Diagnostic } from "./hachure.js";

function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

const source = element<HTMLTextAreaElement>("source");
const language = element<HTMLSelectElement>("language");
const target = element<HTMLSelectElement>("target");
const example = element<HTMLSelectElement>("example");
const optimize = element<HTMLInputElement>("optimize");
const [gutter, output, problems, status] = ["gutter", "output", "problems", "status"].map(element);

const fetchExample = async (name: string): Promise<string> => (await fetch(`examples/${name}`)).text();
const [compiler, lighting] = await Promise.all([Compiler.load(), fetchExample("lighting.hlsli")]);

function line(text: string, className: string): HTMLElement {
  return Object.assign(document.createElement("div"), { textContent: text, className });
}

function problem({ severity, message, hint, file, line: number }: Diagnostic): HTMLElement {
  const item = line(`${file}${number ? `:${number}` : ""}: ${message}${hint ? ` (${hint})` : ""}`, severity);
  item.onclick = () => {
    const start = source.value.split("\n").slice(0, (number ?? 1) - 1).reduce((sum, text) => sum + text.length + 1, 0);
    source.focus();
    source.setSelectionRange(start, start);
  };
  return item;
}

function update(): void {
  const name = `shader.${language.value}`;
  const start = performance.now();
  const { text, diagnostics } = compiler.compile(name, source.value, target.value, {
    optimize: optimize.checked ? "speed" : "none",
    files: { "lighting.hlsli": lighting },
  });
  status.textContent = `${(performance.now() - start).toFixed(1)} ms`;
  output.textContent = text ?? output.textContent;
  output.classList.toggle("stale", text === undefined);
  problems.replaceChildren(...diagnostics.map(problem));
  const severityAt = (number: number): string => diagnostics.find((it) => it.file === name && it.line === number)?.severity ?? "";
  gutter.replaceChildren(...source.value.split("\n").map((_, index) => line(String(index + 1), severityAt(index + 1))));
  gutter.scrollTop = source.scrollTop;
  const state = { from: language.value, to: target.value, optimize: String(optimize.checked), source: source.value };
  history.replaceState(null, "", `#${new URLSearchParams(state)}`);
}

async function showExample(): Promise<void> {
  source.value = await fetchExample(example.value);
  language.value = example.value.slice(example.value.lastIndexOf(".") + 1);
  update();
}

for (const control of [source, language, target, optimize]) control.addEventListener("input", update);
example.addEventListener("input", showExample);
source.addEventListener("scroll", () => gutter.scrollTo(0, source.scrollTop));

const linked = new URLSearchParams(location.hash.slice(1));
if (linked.has("source")) {
  source.value = linked.get("source") ?? "";
  language.value = linked.get("from") ?? language.value;
  target.value = linked.get("to") ?? target.value;
  optimize.checked = linked.get("optimize") === "true";
  update();
} else {
  await showExample();
}
