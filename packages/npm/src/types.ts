// What the functions take and give.

import type { Reflection } from "./reflection.js";

export type Stage =
  | "vertex"
  | "tess_control"
  | "tess_evaluation"
  | "geometry"
  | "fragment"
  | "compute"
  | "task"
  | "mesh"
  | "ray_generation"
  | "any_hit"
  | "closest_hit"
  | "miss"
  | "intersection"
  | "callable"
  | "library";

export type Language = "glsl" | "hlsl";

/** `source` is text that goes straight to OpenGL or WebGL. It can be checked, but not compiled. */
export type Target = "vulkan1.0" | "vulkan1.1" | "vulkan1.2" | "vulkan1.3" | "vulkan1.4" | "opengl" | "source";

export type ResourceClass =
  | "sampler"
  | "texture"
  | "image"
  | "uniform_buffer"
  | "storage_buffer"
  | "unordered_access"
  | "combined_sampler"
  | "acceleration_structure"
  | "tensor";

export type WarningName = "uninitialized" | "missing-return" | "unused-variable" | "shared-binding" | "all";

/** Bytes are UTF-8, or UTF-16 with a byte order mark. */
export type Text = string | Uint8Array;

export interface Shader {
  /** A name such as `a.frag` or `a.frag.hlsl` gives the stage and the language. */
  name: string;
  text: Text;
  stage?: Stage;
  language?: Language;
}

/** One `#include` directive. */
export interface IncludeRequest {
  name: string;
  /** The name of the file that holds the directive. */
  from: string;
  /** Whether it was written as `<name>`. */
  angled: boolean;
}

/** A text with the name that it has in messages, for `#pragma once`, and as `from` in its own requests. */
export interface Included {
  name: string;
  text: Text;
}

/** Gives the file, or nothing if there is none. What it throws reaches the caller. */
export type Includer = (request: IncludeRequest) => Included | Text | null | undefined;

/** The options that every entry point has. */
export interface GlslOptions {
  include?: Includer;
  /** The default is `vulkan1.0`. */
  target?: Target;
  spirvVersion?: "1.0" | "1.1" | "1.2" | "1.3" | "1.4" | "1.5" | "1.6";
  defines?: Record<string, string | number | boolean>;
  /** Its name in the module. In HLSL it also picks the function. */
  entryPoint?: string;
  /** The default is `names`. */
  debugInfo?: "none" | "names" | "lines" | "full";
  /** New beginnings for the names of files in debug information. */
  remapPathPrefix?: Record<string, string>;
  /** Gives bindings and locations to what has none. It is on in `link` and `reflect`. */
  autoMap?: boolean;
  shiftBindings?: Partial<Record<ResourceClass, number>>;
  /** Allows loose uniforms and atomic counters, and gathers them into blocks. */
  relaxedVulkan?: boolean;
  invertY?: boolean;
  /** The text of a glslang `.conf` file. */
  limits?: string;
  warnings?: Partial<Record<WarningName, "allow" | "warn" | "deny">>;
}

export interface Options extends GlslOptions {
  /** `default` optimizes only HLSL, and `legalize` only makes it valid. */
  optimize?: "default" | "speed" | "size" | "legalize" | "off";
  /** Whether an invalid module is an error, as it is by default. */
  validate?: boolean;
  /** Whose conventions HLSL follows. The default is glslang's. */
  dialect?: "glslang" | "dxc";
  hlsl16BitTypes?: boolean;
}

/** Lines and columns count from 1. `start` and `end` are offsets into the text as UTF-8. */
export interface Location {
  file: string;
  line: number;
  column: number;
  start: number;
  end: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  /** Such as `E0401`. It stays the same between releases. */
  code: string;
  message: string;
  location: Location | null;
  labels: { message: string; location: Location }[];
  notes: string[];
  fixes: { message: string; location: Location; replacement: string }[];
  /** The form for people. */
  rendered: string;
}

export interface Module {
  stage: Stage;
  words: Uint32Array<ArrayBuffer>;
  /** Those of `link` are in the program. */
  warnings: Diagnostic[];
}

export interface Program {
  modules: Partial<Record<Stage, Module>>;
  reflection: Reflection;
  warnings: Diagnostic[];
}
