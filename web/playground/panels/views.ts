/** A narrow window shows one pane at a time. */

import { byId, fillTabs, onTab } from "../dom.js";

const VIEWS = { source: "Source", output: "Output", picture: "Picture" };

type View = keyof typeof VIEWS;

export function showView(view: View): void {
  document.body.dataset.view = view;
  fillTabs(byId("views"), Object.values(VIEWS), Object.keys(VIEWS).indexOf(view));
}

export function connectViews(): void {
  onTab(byId("views"), (index) => showView(Object.keys(VIEWS)[index] as View));
  showView("source");
}
