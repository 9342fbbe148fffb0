import { type CompletionContext, type CompletionResult, autocompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, type Tooltip, activateHover, closeHoverTooltips, hoverTooltip, keymap } from "@codemirror/view";
import { type Host, ask, offsetAt } from "./host";

/** Completes field names and values, and explains the field under the pointer or, on F1, at the cursor. */
export function assist(host: Host): Extension {
  return [
    autocompletion({ override: [(context) => complete(host, context)], icons: false }),
    hoverTooltip((view, offset) => explain(host, view, offset), { hideOnChange: true }),
    keymap.of([{ key: "F1", run: explainAtCursor }, { key: "Escape", run: closeExplanation }]),
  ];
}

function complete(host: Host, context: CompletionContext): CompletionResult | null {
  if (!context.explicit && !context.matchBefore(/[A-Za-z]+/)) return null;
  const { doc } = context.state;
  const found = ask(host, "complete", doc, context.pos);
  if (!found) return null;
  return {
    from: offsetAt(doc, { line: doc.lineAt(context.pos).number, column: found.column }),
    options: found.options.map(({ label, insert, detail, info }) => ({
      label,
      apply: insert,
      detail,
      ...(info ? { info } : {}),
    })),
    validFor: /^[A-Za-z]*$/,
  };
}

function explain(host: Host, view: EditorView, offset: number): Tooltip | null {
  const found = ask(host, "hover", view.state.doc, offset);
  if (!found) return null;
  const word = view.state.wordAt(offset);
  const dom = document.createElement("div");
  dom.className = "cm-explanation";
  dom.setAttribute("role", "status");
  dom.appendChild(document.createElement("code")).textContent = found.title;
  for (const paragraph of found.paragraphs) dom.appendChild(document.createElement("p")).textContent = paragraph;
  return { pos: word?.from ?? offset, end: word?.to ?? offset, create: () => ({ dom }) };
}

function explainAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, { until: (change) => change.selection !== undefined });
  return true;
}

function closeExplanation(view: EditorView): boolean {
  view.dispatch({ effects: closeHoverTooltips });
  // Escape has other work to do as well: it lets the next Tab leave the editor.
  return false;
}
