// The SPIR-V, in an editor that only moves its cursor.

import { standardKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Compiled, Origin } from "../compiler/messages";
import { find } from "../dom";
import { assemblyLanguage } from "../editor/languages";
import { cursorLine, linkedLines, markLines, revealMarks } from "../editor/linked-lines";

export class Listing {
  readonly #view: EditorView;
  #origins: Compiled["origins"] | undefined;

  /** `onMove` hears where the instruction at the cursor comes from. */
  constructor(onMove: (origin: Origin | undefined) => void) {
    const extensions = [
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ "aria-label": "SPIR-V", tabindex: "0" }),
      keymap.of([...standardKeymap, ...searchKeymap]),
      assemblyLanguage,
      syntaxHighlighting(classHighlighter),
      linkedLines,
      EditorView.updateListener.of(({ selectionSet, view }) => {
        if (selectionSet) onMove(this.#originOf(cursorLine(view)));
      }),
    ];
    this.#view = new EditorView({ extensions, parent: find("#spirv") });
    // Out of sight, an editor only guesses the heights of its lines.
    new IntersectionObserver(() => revealMarks(this.#view), { threshold: [0, 0.5] }).observe(this.#view.dom);
  }

  /** Without a module, the old text stays, but no longer leads anywhere. */
  show(compiled: Compiled | undefined): void {
    this.#origins = compiled?.origins;
    if (compiled) this.setText(compiled.listing);
  }

  setText(insert: string): void {
    const { scrollTop } = this.#view.scrollDOM;
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
    this.#view.scrollDOM.scrollTop = scrollTop;
  }

  /** Marks the instructions of a line of source, and gives whether there are any. */
  mark(origin: Origin | undefined, options: { scroll: boolean }): boolean {
    const marked: number[] = [];
    if (origin && this.#origins) {
      const { fileNames, files, lines } = this.#origins;
      const file = fileNames.indexOf(origin.file);
      for (let index = lines.indexOf(origin.line); index >= 0; index = lines.indexOf(origin.line, index + 1)) {
        if (files[index] === file) marked.push(index + 1);
      }
    }
    markLines(this.#view, marked, options);
    return marked.length > 0;
  }

  #originOf(listingLine: number): Origin | undefined {
    const file = this.#origins?.fileNames[this.#origins.files[listingLine - 1] ?? -1];
    return file === undefined ? undefined : { file, line: this.#origins?.lines[listingLine - 1] ?? 0 };
  }
}
