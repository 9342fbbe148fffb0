// Colours and indentation, read off each line by itself. The simulator has the real parser, so none is shipped here.
import { indentService } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const KEY = /([\w./-]{1,253})(?=:(?: |$))/;
const QUOTED = /("(?:[^"\\]|\\.)*"|'[^']*')/;
const COMMENT = /#.*/;
/** What may stand before each of them. */
const BOUNDARY = /(^|[ [{,])/;

const key = Decoration.mark({ class: "code-key" });
const quoted = Decoration.mark({ class: "code-string" });
const comment = Decoration.mark({ class: "muted" });

const colours = new MatchDecorator({
  regexp: new RegExp(`${BOUNDARY.source}(?:${KEY.source}|${QUOTED.source}|${COMMENT.source})`, "g"),
  decorate(add, from, to, [, boundary = "", isKey, isQuoted]) {
    add(from + boundary.length, to, isKey ? key : isQuoted ? quoted : comment);
  },
});

const colouring = ViewPlugin.define(
  (view) => ({
    marks: colours.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = colours.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

/** Under the first key of the line above, and one level deeper if that line opens a block. */
const indentation = indentService.of((context, offset) => {
  const above = context.lineAt(offset, -1).text;
  const lead = /^ *(?:- +(?=- |[\w./-]+:(?: |$)))*/.exec(above)?.[0] ?? "";
  return lead.length + (/:(?: +[|>][+-]?)? *$/.test(above) ? 2 : 0);
});

export const yaml: Extension = [
  colouring,
  indentation,
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
];
