// Colours, indentation and the wrapping of long lines.
import { yaml as yamlLanguage } from "@codemirror/lang-yaml";
import { HighlightStyle, indentService, syntaxHighlighting } from "@codemirror/language";
import { type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), class: "code-key" },
  { tag: tags.string, class: "code-string" },
  { tag: tags.comment, class: "muted" },
]);

/** Under the first key of the line above, and one level deeper if that line opens a block. */
const indentation = indentService.of((context, offset) => {
  const above = context.lineAt(offset, -1).text;
  const lead = /^ *(?:- +(?=- |[\w./-]+:(?: |$)))*/.exec(above)?.[0] ?? "";
  return lead.length + (/:(?: +[|>][+-]?)? *$/.test(above) ? 2 : 0);
});

/** Tells the style sheet how deep each line in sight begins, for its wrapped part to hang from. */
function depths(view: EditorView): DecorationSet {
  const { doc } = view.state;
  const lines = new RangeSetBuilder<Decoration>();
  for (let number = doc.lineAt(view.viewport.from).number; number <= doc.lineAt(view.viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    lines.add(from, from, Decoration.line({ attributes: { style: `--indent: ${text.search(/[^ ]|$/)}` } }));
  }
  return lines.finish();
}

export const yaml: Extension = [
  yamlLanguage(),
  syntaxHighlighting(colours),
  indentation,
  EditorView.lineWrapping,
  EditorView.decorations.of(depths),
];
