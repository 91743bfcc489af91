/** The output: a tab for each file, or a plain message where there is none. */

import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import type { OutputFile } from "../compiler/build.js";
import { byId, fillTabs, make, onTab } from "../dom.js";
import { common } from "../editor/common.js";
import { syntaxFor } from "../editor/syntax.js";
import { parseTarget, spellTarget } from "../model/targets.js";
import { copy } from "./notice.js";

export class OutputPanel {
  readonly #view = new EditorView({ parent: byId("output") });
  #files: OutputFile[] = [];
  #target = "";
  #index = 0;
  /** What was last shown, and how far down. A slip in typing empties the panel, and should not lose the place. */
  #place = { name: "", top: 0 };

  /** `compileTo` gives the same files for another target. */
  constructor(compileTo: (target: string) => Promise<OutputFile[]>) {
    onTab(byId("output-tabs"), (index) => this.#select(index));
    byId("copy").addEventListener("click", () => copy(this.#view.state.doc.toString(), "the output"));
    byId("download").addEventListener("click", async () => {
      const { binary, version } = parseTarget(this.#target);
      const index = this.#index;
      const file = binary ? (await compileTo(spellTarget(binary.target, version)))[index] : this.#files[index];
      if (file) download(this.#savedName(file), file);
    });
  }

  /** Stays on the same tab while the files are the same, and otherwise goes to that of `stage`. */
  show(files: OutputFile[], target: string, stage: string | undefined): void {
    const isSame = files.length === this.#files.length && files[this.#index]?.stem === this.#files[this.#index]?.stem;
    [this.#files, this.#target] = [files, target];
    this.#setState(undefined);
    this.#select(isSame ? this.#index : Math.max(files.findIndex((file) => file.stage === stage), 0));
  }

  /** Empties the panel, so that nothing can be taken for this shader's output. */
  say(...message: (Node | string)[]): void {
    this.#notePlace();
    this.#files = [];
    this.#view.setState(EditorState.create());
    fillTabs(byId("output-tabs"), [], 0);
    this.#setState(make("div", {}, ...message));
  }

  #setState(message: HTMLElement | undefined): void {
    byId("output-message").replaceChildren(message ?? "");
    byId("output").hidden = message !== undefined;
    for (const id of ["copy", "download"]) byId<HTMLButtonElement>(id).disabled = message !== undefined;
  }

  #select(index: number): void {
    this.#notePlace();
    this.#index = index;
    const file = this.#files[index];
    const extension = (it: OutputFile): string => it.extension ?? parseTarget(this.#target).extension;
    const names = this.#files.map((it) => `${it.stem}.${extension(it)}`);
    fillTabs(byId("output-tabs"), names, index);
    byId("download").title = `Save ${this.#savedName(file)}`;

    const { name, top } = this.#place;
    this.#place = { name: names[index], top: name === names[index] ? top : 0 };
    if (name === names[index] && file.text === this.#view.state.doc.toString()) return;
    const extensions = [common("Output"), syntaxFor(extension(file)), EditorState.readOnly.of(true)];
    this.#view.setState(EditorState.create({ doc: file.text, extensions }));
    this.#view.requestMeasure({ read: () => this.#place.top, write: (to, view) => view.scrollDOM.scrollTo(0, to) });
  }

  #notePlace(): void {
    if (this.#view.state.doc.length > 0) this.#place.top = this.#view.scrollDOM.scrollTop;
  }

  #savedName(file: OutputFile): string {
    const target = parseTarget(this.#target);
    return `${file.stem}.${file.extension ?? (target.binary ?? target).extension}`;
  }
}

export function download(name: string, { bytes, text = "" }: Pick<OutputFile, "bytes" | "text">): void {
  const href = URL.createObjectURL(new Blob([bytes?.slice() ?? text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
