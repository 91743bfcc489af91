/** Hover and completion, from the compiler's analysis. */

import { autocompletion, type Completion as Offer, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";

import type { Completion, Hover } from "../../src/hachure.js";
import { make, prose } from "../dom.js";

/** Each takes an offset in the file that is in the editor. */
export interface Questions {
  hover(offset: number): Promise<Hover | undefined>;
  complete(offset: number): Promise<Completion[]>;
}

/** The editor has icons for these, and for the other kinds by their own names. */
const ICONS: Partial<Record<Completion["kind"], string>> = { macro: "constant", field: "property", local: "variable" };

export function assistance(questions: Questions): Extension {
  // The output's panel tells when the compiler is not running, so a question that fails only goes unanswered.
  async function explain(_view: EditorView, offset: number): Promise<Tooltip | null> {
    const hover = await questions.hover(offset).catch(() => undefined);
    if (!hover) return null;
    const notes = hover.notes.map((note) => make("p", {}, ...prose(note)));
    const dom = make("div", { className: "hover" }, make("pre", {}, hover.code), ...notes);
    const [pos, end] = hover.place.utf16;
    return { pos, end, above: true, create: () => ({ dom }) };
  }

  async function offer(context: CompletionContext): Promise<CompletionResult | null> {
    const word = context.matchBefore(/\w+/);
    if (!word && !context.explicit && !context.matchBefore(/[A-Za-z_)\]]\w*\.|::/)) return null;
    const names = await questions.complete(context.pos).catch(() => []);
    return { from: word?.from ?? context.pos, options: names.map(offerOf), validFor: /^\w*$/ };
  }

  return [hoverTooltip(explain, { hideOnChange: true }), autocompletion({ override: [offer] })];
}

/** Of names that match equally well, the shader's own come before those that are built in. */
function offerOf({ name, kind, detail }: Completion): Offer {
  return { label: name, type: ICONS[kind] ?? kind, detail, boost: detail ? 1 : 0 };
}
