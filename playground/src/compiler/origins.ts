// Finds the source line of each line of a listing. The module that is shown has no line information, so that it is
// the one that users ship; a twin that has it is read alongside.

import type { Compiled } from "./messages";

const HEADER_WORDS = 5;
const OP = { String: 7, Line: 8, FunctionEnd: 56, NoLine: 317 };
/** `OpSourceContinued`, `OpSource`, `OpString`, `OpLine`, `OpNoLine` and `OpModuleProcessed` */
const DIFFER_BETWEEN_TWINS = new Set([2, 3, 7, 8, 317, 330]);

interface Instruction {
  opcode: number;
  operands: Uint32Array;
}

function* instructions(words: Uint32Array): Generator<Instruction, undefined> {
  for (let at = HEADER_WORDS, first = words[at]; first; at += first >>> 16, first = words[at]) {
    yield { opcode: first & 0xffff, operands: words.subarray(at + 1, at + (first >>> 16)) };
  }
}

/** The instructions that both twins have, each with the `OpLine` that holds for it. */
function* placed(words: Uint32Array, fileNames: string[]) {
  const files = new Map<number | undefined, number>();
  let place = { file: -1, line: 0 };
  for (const { opcode, operands } of instructions(words)) {
    if (opcode === OP.String) {
      const name = new TextDecoder().decode(operands.subarray(1)).replaceAll("\0", "");
      files.set(operands[0], fileNames.indexOf(name));
    }
    if (opcode === OP.Line) place = { file: files.get(operands[0]) ?? -1, line: operands[1] ?? 0 };
    if (!DIFFER_BETWEEN_TWINS.has(opcode)) yield { opcode, ...place };
    if (opcode === OP.NoLine || opcode === OP.FunctionEnd) place = { file: -1, line: 0 };
  }
}

/** The index of the line at which each instruction starts. A string may go on over several. */
function* instructionLines(lines: string[]): Generator<number, undefined> {
  let isInString = false;
  for (const [index, line] of lines.entries()) {
    if (!isInString && (line === "" || line.startsWith(";"))) continue;
    if (!isInString) yield index;
    for (const [token] of line.matchAll(/\\.|"/g)) isInString = isInString !== (token === '"');
  }
}

export function trace(words: Uint32Array, twin: Uint32Array, listing: string, fileNames: string[]) {
  const text = listing.split("\n");
  const files = new Int32Array(text.length).fill(-1);
  const origins: Compiled["origins"] = { fileNames, files, lines: new Int32Array(text.length) };
  const [places, starts] = [placed(twin, fileNames), instructionLines(text)];
  let [instructionCount, areAlike] = [0, true];
  for (const { opcode } of instructions(words)) {
    const start = starts.next().value ?? 0;
    instructionCount++;
    if (DIFFER_BETWEEN_TWINS.has(opcode)) continue;
    const place = places.next().value;
    areAlike &&= place?.opcode === opcode;
    if (place && areAlike) [files[start], origins.lines[start]] = [place.file, place.line];
  }
  return { origins, instructionCount };
}
