/** What a build leaves in the editor: underlines with their fixes, and dimmed lines that conditionals skip. */

import { type Action, type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

import type { Fix, Place, Problem } from "../../src/hachure.js";
import { make, prose } from "../dom.js";

export interface Marks {
  diagnostics: Problem[];
  inactive: Place[];
}

const setInactive = StateEffect.define<DecorationSet>();

export const inactiveLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lines, { effects, changes }) => effects.find((it) => it.is(setInactive))?.value ?? lines.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Shows those of the marks that are about the `file` in the view. */
export function showMarks(view: EditorView, file: string, { diagnostics, inactive }: Marks): void {
  const { state } = view;
  const all = diagnostics.flatMap((it): Problem[] => [it, ...it.notes]);
  const marks = all.filter((it) => it.file === file && it.line !== undefined).map((it) => markOf(state.doc, it));
  const skipped = inactive.filter((it) => it.file === file && it.utf16[1] <= state.doc.length);
  const dimmed = skipped.map(({ utf16 }) => Decoration.mark({ class: "inactive" }).range(...utf16));
  view.dispatch(setDiagnostics(state, marks), { effects: setInactive.of(Decoration.set(dimmed, true)) });
}

function markOf(doc: Text, problem: Problem): Mark {
  const { severity, hint, fix } = problem;
  const message = hint ? `${problem.message}\n${hint}` : problem.message;
  return {
    ...rangeOf(doc, problem),
    severity: severity === "note" ? "info" : severity,
    message,
    renderMessage: () => make("span", {}, ...prose(message)),
    actions: fix ? [actionOf(doc, fix)] : [],
  };
}

/** A fix is for the text that was compiled. After an edit, the next build brings its own. */
function actionOf(doc: Text, fix: Fix): Action {
  return { name: fix.title.replaceAll("`", ""), apply: (view) => view.state.doc === doc && applyFix(view, fix) };
}

export function applyFix(view: EditorView, { place, text }: Fix): void {
  const [from, to] = place.utf16;
  view.dispatch({ changes: { from, to, insert: text }, selection: { anchor: from + text.length }, scrollIntoView: true });
  view.focus();
}

/** The compiler counts characters, and the editor units of UTF-16. A place holds whatever `#line` says. */
export function rangeOf(doc: Text, { line = 1, column = 1, length = 1, place }: Problem): { from: number; to: number } {
  const { from, text } = place ? doc.lineAt(Math.min(place.utf16[0], doc.length)) : doc.line(Math.min(Math.max(line, 1), doc.lines));
  const characters = Array.from(text);
  const after = (count: number): number => from + characters.slice(0, count).join("").length;
  return { from: after(column - 1), to: after(column - 1 + length) };
}
