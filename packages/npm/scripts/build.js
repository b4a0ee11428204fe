// Fills `dist` with all but the types.

import { copyFileSync } from "node:fs";
import { build } from "rolldown";
import { buildWasm } from "./wasm.js";

buildWasm("dist/glsl.wasm", ["--package=glasswing-wasm"], { isTiny: true });
buildWasm("dist/complete.wasm", ["--package=glasswing-wasm", "--features=complete"]);

// Each level of imports costs a page one round trip. Only the entry points that export `CompileError` must share it.
for (const input of [["src/index.ts", "src/glsl.ts"], ["src/glslang.ts"], ["src/language-server.ts"]]) {
  await build({ input, output: { dir: "dist", chunkFileNames: "shared.js", comments: false } });
}
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, `dist/${licence}`);
