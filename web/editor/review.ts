import { completionStatus } from "@codemirror/autocomplete";
import { setDiagnostics } from "@codemirror/lint";
import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, GutterMarker, gutter, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { ask, type Host, paragraph } from "./host";

const QUIET_MS = 250;

/** Asks for a new review although the text is the same, as after an apply. */
export const reviewAgain = StateEffect.define();

const setUnapplied = StateEffect.define<number[]>();

const unappliedMarker = new (class extends GutterMarker {
  override toDOM(): Node {
    const bar = document.createElement("div");
    bar.className = "cm-unapplied";
    bar.title = "적용한 내용과 다른 줄";
    return bar;
  }
})();

const unappliedLines = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.of([]),
  update(markers, change) {
    const { doc } = change.state;
    const lines = change.effects.find((effect) => effect.is(setUnapplied))?.value;
    if (!lines) return markers.map(change.changes);
    const present = lines.filter((line) => line >= 1 && line <= doc.lines);
    return RangeSet.of(
      present.map((line) => unappliedMarker.range(doc.line(line).from)),
      true,
    );
  },
});

/** Underlines problems and marks unapplied lines, a moment after typing stops. */
export function review(host: Host): Extension {
  const reviewer = ViewPlugin.define((view) => {
    let timer = 0;
    const schedule = (delay: number) => {
      clearTimeout(timer);
      timer = window.setTimeout(() => {
        // Redrawing a line under the input method would double or drop the syllable being composed.
        // And a field name half typed is no mistake yet.
        if (view.compositionStarted || (view.hasFocus && completionStatus(view.state) === "active")) schedule(QUIET_MS);
        else show(view, host);
      }, delay);
    };
    schedule(0);
    return {
      update(update: ViewUpdate) {
        const asked = update.transactions.some((change) => change.effects.some((effect) => effect.is(reviewAgain)));
        if (update.docChanged || asked) schedule(asked ? 0 : QUIET_MS);
      },
      destroy() {
        clearTimeout(timer);
      },
    };
  });
  return [
    reviewer,
    unappliedLines,
    gutter({ class: "cm-unapplied-gutter", markers: (view) => view.state.field(unappliedLines) }),
  ];
}

function show(view: EditorView, host: Host): void {
  const { doc } = view.state;
  const { marks, unapplied } = ask(host, "review", doc);
  const diagnostics = marks.map((mark) => ({ ...mark, renderMessage: () => paragraph(mark.message) }));
  view.dispatch(setDiagnostics(view.state, diagnostics), { effects: setUnapplied.of(unapplied) });
}
