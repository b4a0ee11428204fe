// Builds the WebAssembly that turns SPIR-V into WebGL's language.

import { buildWasm } from "../../packages/npm/scripts/wasm.js";

buildWasm("build/picture.wasm", ["--package=glasswing-picture"]);
