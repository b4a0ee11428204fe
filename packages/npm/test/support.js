import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const EMPTY = { name: "empty.comp", text: "#version 450\nvoid main() {}" };
export const FLAT = {
  name: "flat.frag",
  text: "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(GAIN); }",
};

const PROGRAM = process.env.GLASSWING ?? fileURLToPath(new URL("../../../target/debug/glasswing", import.meta.url));

/** What the native program prints, in a folder that holds the shaders. */
export function native(shaders, ...flags) {
  const cwd = mkdtempSync(join(tmpdir(), "glasswing-"));
  try {
    for (const { name, text } of shaders) writeFileSync(join(cwd, name), text);
    return execFileSync(PROGRAM, [...flags, ...shaders.map((shader) => shader.name)], { cwd });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export const bytes = (words) => Buffer.from(words.buffer, words.byteOffset, words.byteLength);
