// The files: a tab and an editor for each. A hidden editor keeps its cursor and its history.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { activateHover, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Origin } from "../compiler/messages";
import { button, element, find } from "../dom";
import type { SourceFile } from "../project/state";
import { shaderLanguage } from "./languages";
import { cursorLine, linkedLines, markLines } from "./linked-lines";
import type { ServerConnection } from "./server";

function describe(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, { until: (it) => it.docChanged || Boolean(it.selection) });
  return true;
}

// Tab is left to the browser, so that the keyboard can always leave.
const KEYS = [
  { key: "Mod-i", run: describe },
  ...[closeBracketsKeymap, defaultKeymap, historyKeymap, searchKeymap, lintKeymap].flat(),
];

const EDITING = [
  lineNumbers(),
  highlightSpecialChars(),
  history(),
  indentUnit.of("    "),
  bracketMatching(),
  closeBrackets(),
  keymap.of(KEYS),
  shaderLanguage,
  syntaxHighlighting(classHighlighter),
  linkedLines,
];

interface Listeners {
  onEdit(): void;
  /** The cursor has moved, or another file is shown. */
  onMove(): void;
}

interface Editor {
  view: EditorView;
  frame: HTMLElement;
  tab: HTMLButtonElement;
}

export class Editors {
  /** In the order of the tabs. */
  #editors = new Map<string, Editor>();
  #shown = "";

  constructor(
    private readonly server: ServerConnection,
    private readonly listeners: Listeners,
  ) {}

  get files(): SourceFile[] {
    return Array.from(this.#editors, ([name, { view }]) => ({ name, text: view.state.doc.toString() }));
  }

  get shown(): string {
    return this.#shown;
  }

  get cursor(): Origin | undefined {
    const editor = this.#editors.get(this.#shown);
    return editor && { file: this.#shown, line: cursorLine(editor.view) };
  }

  /** A file whose name and text stay the same keeps its editor. */
  setFiles(files: SourceFile[], shown: string): void {
    for (const [name, { view }] of this.#editors) {
      if (files.some((file) => file.name === name && file.text === view.state.doc.toString())) continue;
      view.destroy();
      this.#editors.delete(name);
    }
    this.#editors = new Map(files.map((file) => [file.name, this.#editors.get(file.name) ?? this.#create(file)]));
    const editors = [...this.#editors.values()];
    find("#editors").replaceChildren(...editors.map((editor) => editor.frame));
    find("#files").replaceChildren(...editors.map((editor) => editor.tab));
    this.#show(shown);
  }

  focus(): void {
    this.#editors.get(this.#shown)?.view.focus();
  }

  /** Marks a line, or none. With `reveal`, its file is shown too. */
  mark(origin: Origin | undefined, { reveal }: { reveal: boolean }): void {
    if (origin && reveal) this.#show(origin.file);
    for (const [name, { view }] of this.#editors) {
      markLines(view, origin?.file === name ? [origin.line] : [], { scroll: reveal });
    }
  }

  /** `column` counts characters from 1. */
  goTo({ file, line, column }: Origin & { column: number }): void {
    const view = this.#editors.get(file)?.view;
    if (!view) return;
    const { from, text } = view.state.doc.line(Math.min(line, view.state.doc.lines));
    const before = [...text].slice(0, column - 1).join("");
    this.#show(file);
    view.dispatch({ selection: { anchor: from + before.length }, scrollIntoView: true });
    view.focus();
  }

  #show(shown: string): void {
    this.#shown = shown;
    for (const [name, { frame, tab }] of this.#editors) {
      frame.hidden = name !== shown;
      tab.ariaPressed = String(name === shown);
    }
  }

  #create({ name, text }: SourceFile): Editor {
    const { onEdit, onMove } = this.listeners;
    const frame = element("div", {});
    const extensions = [
      EDITING,
      this.server.extension(name),
      EditorView.contentAttributes.of({ "aria-label": `Source of ${name}`, tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onEdit();
        else if (update.selectionSet) onMove();
      }),
    ];
    const tab = button(name, () => {
      this.#show(name);
      onMove();
    });
    return { view: new EditorView({ doc: text, extensions, parent: frame }), frame, tab };
  }
}
