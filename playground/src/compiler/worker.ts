// Compiles, away from the page.

import { CompileError, type Compiler, type IncludeRequest, load, type Options, type Shader } from "glasswing";
import { parseDefines, type SourceFile } from "../project/state";
import type { Job, Outcome } from "./messages";
import { trace } from "./origins";

function resolve(folder: string[], name: string): string {
  const parts = [...folder];
  for (const part of name.split(/[/\\]/)) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** Looks beside the including file, and then at the top. */
function findInclude(files: SourceFile[], { name, from, angled }: IncludeRequest): SourceFile | undefined {
  const named = (path: string) => files.find((file) => file.name === path);
  return (angled ? undefined : named(resolve(from.split("/").slice(0, -1), name))) ?? named(resolve([], name));
}

function build(compiler: Compiler, shader: Shader, options: Options) {
  if (shader.stage === "library") return { ...compiler.compile(shader, options), reflection: undefined };
  const { modules, reflection, warnings } = compiler.link([shader], options);
  return { words: Object.values(modules)[0]?.words ?? new Uint32Array(), reflection, warnings };
}

function compile(compiler: Compiler, { files, settings }: Job): Outcome {
  const { language, stage, target, optimize, dialect, autoMap } = settings;
  const shader: Shader = { ...files[0], stage, language };
  const options: Options = {
    ...{ target, optimize, dialect, autoMap },
    entryPoint: settings.entryPoint.trim() || "main",
    defines: parseDefines(settings.defines),
    include: (request) => findInclude(files, request),
  };
  // The twin goes first, so that the time is that of compiling the shader, and not the WebAssembly.
  const twin = build(compiler, shader, { ...options, debugInfo: "lines", validate: false }).words;
  const start = performance.now();
  const { words, reflection, warnings } = build(compiler, shader, options);
  const milliseconds = performance.now() - start;

  const listing = compiler.disassemble(words).replace(/^; Ids: .*\n/gm, "");
  const fileNames = files.map((file) => file.name);
  const compiled = { words, listing, reflection, milliseconds, ...trace(words, twin, listing, fileNames) };
  return { compiled, diagnostics: warnings };
}

let loading: Promise<Compiler> | undefined;

self.onmessage = async ({ data: job }: MessageEvent<Job>) => {
  try {
    loading ??= load(job.binary);
    postMessage(compile(await loading, job));
  } catch (error) {
    const isOfShader = error instanceof CompileError;
    postMessage(isOfShader ? { diagnostics: error.diagnostics } : { diagnostics: [], fault: String(error) });
  }
};
