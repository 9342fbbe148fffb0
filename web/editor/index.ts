import { acceptCompletion } from "@codemirror/autocomplete";
import { history, historyKeymap, indentWithTab, standardKeymap, toggleComment } from "@codemirror/commands";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  tooltips,
} from "@codemirror/view";
import { assist } from "./assist";
import { ask, type Host } from "./host";
import { review, reviewAgain } from "./review";
import { yaml } from "./yaml";

export { droppedFolders, pickedFolder, walkFolder } from "./folders";

/** Marks a change that came from the run (a rewind, `git revert`), which must not be reported back as typing. */
const fromRun = Annotation.define<boolean>();

const TAB_LEAVES_MS = 5000;

const phrases = EditorState.phrases.of({ Completions: "자동 완성", "Control character": "보이지 않는 문자" });

/** One CodeMirror view over several files, each with its own cursor and undo history. */
export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly parked = new Map<string, EditorState>();
  private file = "";

  constructor(parent: Element, host: Host) {
    this.extensions = extensions(host);
    this.view = new EditorView({ parent });
    new ResizeObserver(() => this.keepCursorInSight()).observe(parent);
  }

  /** Shows a file. Text that the editor already has is left alone, so typing is never disturbed. */
  show(file: string, text: string): void {
    if (file !== this.file) {
      this.parked.set(this.file, this.view.state);
      this.file = file;
      this.view.setState(this.parked.get(file) ?? EditorState.create({ doc: text, extensions: this.extensions }));
      // The scroll position is the view's, and would otherwise be that of the last file.
      this.view.dispatch({ effects: EditorView.scrollIntoView(this.view.state.selection.main.head, { y: "center" }) });
    }
    const shown = this.view.state.doc.toString();
    const wanted = this.view.state.toText(text).toString();
    if (shown !== wanted) this.view.dispatch({ changes: difference(shown, wanted), annotations: fromRun.of(true) });
  }

  /** Drops every file's history, when other work is opened. */
  forget(): void {
    this.parked.clear();
    this.file = "";
  }

  review(): void {
    if (!this.view.compositionStarted) this.view.dispatch({ effects: reviewAgain.of(null) });
  }

  /** Edits as the learner would, so that it can be undone. */
  replace(from: number, to: number, insert: string): void {
    this.view.dispatch({ changes: { from, to, insert } });
    this.reveal(from + insert.length);
  }

  reveal(offset: number): void {
    const anchor = Math.min(offset, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  /** The list of problems opens while the learner types, and must not cover the line being typed. */
  private keepCursorInSight(): void {
    if (this.view.hasFocus && !this.view.compositionStarted) {
      this.view.dispatch({ effects: EditorView.scrollIntoView(this.view.state.selection.main.head, { yMargin: 24 }) });
    }
  }
}

function extensions(host: Host): Extension {
  const apply = (view: EditorView) => {
    ask(host, "apply", view.state.doc);
    return true;
  };
  return [
    // Also when Escape has closed a list: Escape and then Tab must always leave the editor.
    EditorView.domEventObservers({
      keyup: (event, view) => event.key === "Escape" && view.setTabFocusMode(TAB_LEAVES_MS),
    }),
    lineNumbers(),
    review(host),
    assist(host),
    history(),
    highlightActiveLine(),
    highlightSpecialChars({ addSpecialChars: /[\t\u00a0\u3000]/ }),
    yaml,
    phrases,
    tooltips({ parent: document.body }),
    keymap.of([
      { key: "Mod-Enter", run: apply },
      { key: "Mod-/", run: toggleComment },
      { key: "Tab", run: acceptCompletion },
      indentWithTab,
      ...standardKeymap,
      ...historyKeymap,
    ]),
    EditorView.contentAttributes.of({
      "aria-label": "YAML 편집기",
      "aria-description": "Esc 키 다음에 Tab 키를 누르면 편집기를 벗어납니다.",
      tabindex: "0",
    }),
    // A dropped file opens in a tab of its own, which the page sees to.
    EditorView.domEventHandlers({
      drop: (event) => Boolean(event.dataTransfer?.files.length),
      paste: (event) => holdsFiles(event.clipboardData),
    }),
    EditorView.updateListener.of((update) => {
      const typed = update.transactions.some((change) => change.docChanged && !change.annotation(fromRun));
      if (typed) ask(host, "edited", update.state.doc);
    }),
  ];
}

/** Word and Excel put a picture of the text beside it, which does not count. */
function holdsFiles(clipboard: DataTransfer | null): boolean {
  const hasText = Boolean(clipboard?.getData("text/plain"));
  return Array.from(clipboard?.files ?? []).some((file) => !hasText || !file.type.startsWith("image/"));
}

/** The smallest single replacement, so that the cursor and the scroll position stay where they were. */
function difference(shown: string, wanted: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(shown.length, wanted.length);
  let from = 0;
  while (from < shorter && shown[from] === wanted[from]) from++;
  let tail = 0;
  while (tail < shorter - from && shown[shown.length - 1 - tail] === wanted[wanted.length - 1 - tail]) tail++;
  return { from, to: shown.length - tail, insert: wanted.slice(from, wanted.length - tail) };
}
