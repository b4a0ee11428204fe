// The list of errors and warnings, and the line that sums a compile up.

import type { Diagnostic, Location } from "glasswing";
import type { Outcome } from "../compiler/messages";
import { button, counted, element, find } from "../dom";

const MOST_SHOWN = 100;
const LONGEST_TEXT = 2000;

function item(diagnostic: Diagnostic, goTo: (location: Location) => void): HTMLElement {
  const { severity, code, message, location, notes, fixes } = diagnostic;
  const place = location ? [button(`${location.file}:${location.line}`, () => goTo(location))] : [];
  const advice = [...notes, ...fixes.map((fix) => fix.message)].map((text) => text.slice(0, LONGEST_TEXT));
  return element(
    "li",
    {},
    element("strong", { className: severity }, `${severity} ${code}`),
    ...place,
    element("span", {}, message.slice(0, LONGEST_TEXT)),
    ...advice.map((text) => element("small", {}, text)),
  );
}

export function showProblems(diagnostics: Diagnostic[], goTo: (location: Location) => void): void {
  find("#problems").replaceChildren(...diagnostics.slice(0, MOST_SHOWN).map((diagnostic) => item(diagnostic, goTo)));
}

export function showStatus(text: string, className = ""): void {
  Object.assign(find("#status"), { textContent: text, className });
}

export function showSummary({ compiled, diagnostics, fault }: Outcome): void {
  const counts = (["error", "warning"] as const).flatMap((severity) => {
    const count = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    return count > 0 ? [counted(count, severity)] : [];
  });
  if (compiled) {
    const size = [counted(compiled.instructionCount, "instruction"), counted(compiled.words.byteLength, "byte")];
    showStatus([`Compiled in ${compiled.milliseconds.toFixed(1)} ms`, ...size, ...counts].join(" · "), "good");
  } else {
    showStatus(fault ?? counts.join(" · "), "error");
  }
}
