/** The list of errors and warnings. Each is a button that goes to its place. */

import type { Problem } from "../../src/hachure.js";
import { button, byId, make, prose } from "../dom.js";

/** More would only slow the page. */
const MOST_LISTED = 100;

export interface ProblemActions {
  /** Gives a way to go to the diagnostic's place, if that is in one of the files. */
  revealer(diagnostic: Problem): (() => void) | undefined;
  /** Makes the edit that the problem offers. */
  fix(diagnostic: Problem): void;
  /** Gives a way to set the option that has this flag, if there is one. */
  setter(flag: string): (() => void) | undefined;
}

export function showProblems(diagnostics: Problem[], actions: ProblemActions): void {
  const items = diagnostics.slice(0, MOST_LISTED).map((diagnostic) => item(diagnostic, actions));
  if (diagnostics.length > MOST_LISTED) items.push(make("li", {}, `and ${diagnostics.length - MOST_LISTED} more`));
  byId("problems").replaceChildren(...items);
}

function item(diagnostic: Problem, actions: ProblemActions): HTMLElement {
  const { severity, message, hint, file, line, column, notes, fix } = diagnostic;
  const reveal = actions.revealer(diagnostic);
  const row = reveal ? button("", reveal, { className: "problem" }) : make("div", { className: "problem" });
  const place = line === undefined ? file : `${file}:${line}:${column}`;
  row.append(make("b", { className: severity }, severity), " ", make("span", { className: "place" }, place), " ", ...prose(message));
  if (hint) row.append(make("span", { className: "hint" }, ...prose(hint)));
  const listed = make("li", {}, row);
  if (fix && reveal) listed.append(button(fix.title.replaceAll("`", ""), () => actions.fix(diagnostic)));

  // Advice to pass a flag is of use only with a way to follow it.
  const flag = /`--([\w-]+)/.exec(`${message} ${hint}`)?.[1];
  const set = flag && actions.setter(flag);
  if (set) listed.append(button(`Set --${flag}…`, set));
  if (notes.length > 0) listed.append(make("ul", {}, ...notes.map((note) => item(note, actions))));
  return listed;
}
