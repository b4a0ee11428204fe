// The examples. Their files are in `playground/examples`.

import { DEFAULT_SETTINGS, type Settings, type State } from "./state";

const TEXTS = import.meta.glob<string>("../../examples/*", { query: "?raw", import: "default", eager: true });

function example([first, ...others]: [string, ...string[]], settings: Partial<Settings> = {}): State {
  const file = (name: string) => ({ name, text: TEXTS[`../../examples/${name}`] ?? "" });
  const files: State["files"] = [file(first), ...others.map(file)];
  return { files, shown: first, view: "spirv", settings: { ...DEFAULT_SETTINGS, ...settings } };
}

export const FIRST_EXAMPLE = example(["glasswing.frag", "cells.glsl"], { defines: "PANES=7" });

export const EXAMPLES = new Map<string, State>([
  ["Glasswing (GLSL)", FIRST_EXAMPLE],
  ["Ray marching (GLSL)", example(["march.frag"], { defines: "SHADOWS", optimize: "speed" })],
  ["Julia set (HLSL templates)", example(["julia.hlsl"], { language: "hlsl" })],
  ["Ripples (a texture)", example(["ripples.frag"])],
  ["Skinning (reflection)", { ...example(["skinning.vert"], { stage: "vertex" }), view: "reflection" }],
  ["Sum (subgroups)", example(["sum.comp"], { stage: "compute", target: "vulkan1.1" })],
  ["Ray tracing (HLSL library)", example(["rays.hlsl"], { language: "hlsl", stage: "library", target: "vulkan1.2" })],
  ["Mistakes (messages)", example(["mistakes.frag"])],
]);

/** Whether replacing it would lose nothing. */
export function isExample({ files, settings }: State): boolean {
  const work = JSON.stringify([files, settings]);
  return [...EXAMPLES.values()].some((known) => JSON.stringify([known.files, known.settings]) === work);
}
