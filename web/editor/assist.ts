import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  type EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
} from "@codemirror/view";
import { ask, type Host, paragraph } from "./host";

/** Completes field names and values, and explains the field under the pointer or, on F1, at the cursor. */
export function assist(host: Host): Extension {
  return [
    autocompletion({ override: [(context) => complete(host, context)], icons: false }),
    hoverTooltip((view, offset) => explain(host, view, offset), { hideOnChange: true }),
    keymap.of([
      { key: "F1", run: explainAtCursor },
      { key: "Escape", run: closeExplanation },
    ]),
  ];
}

function complete(host: Host, context: CompletionContext): CompletionResult | null {
  // It is asked a moment after the key, when the learner may already have left for the apply button.
  if (!context.view?.hasFocus) return null;
  if (!context.explicit && !context.matchBefore(/[A-Za-z]+/)) return null;
  const found = ask(host, "complete", context.state.doc, context.pos);
  if (!found) return null;
  const options = found.options.map(({ info, ...option }) => ({
    ...option,
    info: () => (info ? paragraph(info) : null),
  }));
  return { from: found.from, options, validFor: /^[A-Za-z]*$/ };
}

function explain(host: Host, view: EditorView, offset: number): Tooltip | null {
  const found = ask(host, "hover", view.state.doc, offset);
  if (!found) return null;
  const dom = document.createElement("div");
  dom.className = "cm-explanation";
  dom.setAttribute("role", "status");
  dom.appendChild(document.createElement("b")).textContent = found.title;
  dom.append(...found.paragraphs.map(paragraph));
  return { pos: found.from, end: found.to, create: () => ({ dom }) };
}

function explainAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, { until: (change) => change.selection !== undefined });
  return true;
}

function closeExplanation(view: EditorView): boolean {
  view.dispatch({ effects: closeHoverTooltips });
  return false;
}
