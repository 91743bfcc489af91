/** The editor. It shows one file at a time, and keeps each one's selection and undo history. */

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { history, historyKeymap, indentWithTab, undoDepth } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { lintGutter, nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, type ViewUpdate } from "@codemirror/view";

import type { Fix, Problem } from "../../src/hachure.js";
import { languageOf } from "../model/languages.js";
import type { SourceFile } from "../model/project.js";
import { common } from "./common.js";
import { applyFix, inactiveLines, type Marks, rangeOf, showMarks } from "./marks.js";
import { syntaxFor } from "./syntax.js";

export interface SourceEvents {
  /** The file's text has changed. It `isNew` if none of the old text is left, as after pasting over it all. */
  edited(file: SourceFile, isNew: boolean): void;
  /** Undo has been asked for where there is no typing to undo. */
  undonePastStart(): void;
}

export class SourceEditor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  readonly #syntax = new Compartment();
  readonly #states = new WeakMap<SourceFile, EditorState>();
  #file: SourceFile | undefined;

  constructor(parent: HTMLElement, events: SourceEvents, assistance: Extension) {
    const undoPastStart = ({ state }: EditorView): boolean => {
      if (undoDepth(state) > 0) return false;
      events.undonePastStart();
      return true;
    };
    this.#extensions = [
      keymap.of([{ key: "Mod-z", run: undoPastStart }, { key: "Tab", run: acceptCompletion }, indentWithTab]),
      keymap.of([{ key: "F8", run: nextDiagnostic, shift: previousDiagnostic }, ...closeBracketsKeymap, ...historyKeymap]),
      lintGutter(),
      common("Source"),
      history(),
      closeBrackets(),
      highlightActiveLineGutter(),
      indentUnit.of("    "),
      assistance,
      inactiveLines,
      this.#syntax.of([]),
      EditorView.contentAttributes.of({ "aria-describedby": "keys" }),
      // The page opens a dropped file. The editor would paste it.
      EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged || !this.#file) return;
        this.#file.text = update.state.doc.toString();
        events.edited(this.#file, replacesAll(update));
      }),
    ];
    parent.replaceChildren();
    this.#view = new EditorView({ parent });
    // In a narrow window the list of problems takes room from the editor, and would cover the line that is being typed.
    new ResizeObserver(() => this.#view.hasFocus && this.#view.dispatch({ scrollIntoView: true })).observe(parent);
  }

  show(file: SourceFile): void {
    const view = this.#view;
    if (file !== this.#file) {
      if (this.#file) this.#states.set(this.#file, view.state);
      this.#file = file;
      view.setState(this.#states.get(file) ?? EditorState.create({ doc: file.text, extensions: this.#extensions }));
      view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
    }
    const syntax = syntaxFor(languageOf(file));
    if (syntax !== this.#syntax.get(view.state)) view.dispatch({ effects: this.#syntax.reconfigure(syntax) });
  }

  mark(marks: Marks): void {
    showMarks(this.#view, this.#file?.name ?? "", marks);
  }

  apply(fix: Fix): void {
    applyFix(this.#view, fix);
  }

  /** Puts the cursor where a diagnostic begins, in the middle of the view. */
  reveal(diagnostic: Problem): void {
    const { from } = rangeOf(this.#view.state.doc, diagnostic);
    this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.#view.focus();
  }
}

function replacesAll({ changes, startState }: ViewUpdate): boolean {
  let kept = "";
  changes.iterGaps((from, _, length) => (kept += startState.sliceDoc(from, from + Math.min(length, 100))));
  return kept.trim() === "";
}
