// Marks the lines that belong together, in the source and in the listing.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const MOST_LINES = 5000;
const mark = Decoration.line({ class: "linked" });
const setLines = StateEffect.define<number[]>();

/** Marks scroll only the editor, since on a narrow screen the page would move away from the cursor. */
const scrollToMarks = EditorView.scrollHandler.of((view, range, { y }) => {
  if (y !== "start") return false;
  const { top } = view.lineBlockAt(range.head);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || top > scrollTop + clientHeight * 0.75) view.scrollDOM.scrollTop = top - clientHeight / 4;
  return true;
});

export const linkedLines = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const starts = effects.find((effect) => effect.is(setLines))?.value as number[] | undefined;
    return starts ? Decoration.set(starts.map((start) => mark.range(start))) : marks.map(changes);
  },
  provide: (field) => [EditorView.decorations.from(field), scrollToMarks],
});

export function revealMarks(view: EditorView): void {
  const first = view.state.field(linkedLines).iter();
  if (first.value) view.dispatch({ effects: EditorView.scrollIntoView(first.from, { y: "start" }) });
}

/** `lines` count from 1, in rising order. */
export function markLines(view: EditorView, lines: number[], { scroll }: { scroll: boolean }): void {
  const { doc } = view.state;
  const present = lines.slice(0, MOST_LINES).filter((line) => line >= 1 && line <= doc.lines);
  const starts = present.map((line) => doc.line(line).from);
  view.dispatch({ effects: setLines.of(starts) });
  if (scroll) revealMarks(view);
}

export const cursorLine = ({ state }: EditorView): number => state.doc.lineAt(state.selection.main.head).number;
