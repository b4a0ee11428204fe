// All that a link and the browser's storage hold. Links are shared, so a field may be added but never changed.

import type { Language, Stage, Target } from "glasswing";

export interface SourceFile {
  name: string;
  text: string;
}

/** The choices of each menu, with their labels. The first is the default. */
export const MENUS = {
  language: { glsl: "GLSL", hlsl: "HLSL" } satisfies Record<Language, string>,
  stage: {
    fragment: "Fragment",
    vertex: "Vertex",
    compute: "Compute",
    geometry: "Geometry",
    tess_control: "Tess. control",
    tess_evaluation: "Tess. evaluation",
    task: "Task",
    mesh: "Mesh",
    ray_generation: "Ray generation",
    any_hit: "Any hit",
    closest_hit: "Closest hit",
    miss: "Miss",
    intersection: "Intersection",
    callable: "Callable",
    library: "HLSL library",
  } satisfies Record<Stage, string>,
  target: {
    "vulkan1.0": "Vulkan 1.0",
    "vulkan1.1": "Vulkan 1.1",
    "vulkan1.2": "Vulkan 1.2",
    "vulkan1.3": "Vulkan 1.3",
    "vulkan1.4": "Vulkan 1.4",
    opengl: "OpenGL",
  } satisfies Partial<Record<Target, string>>,
  optimize: { legalize: "No", speed: "For speed", size: "For size" },
  dialect: { dxc: "DXC", glslang: "glslang" },
};

export type Settings = { [Menu in keyof typeof MENUS]: keyof (typeof MENUS)[Menu] } & {
  entryPoint: string;
  /** As the user typed them. */
  defines: string;
  autoMap: boolean;
};

export interface State {
  /** The first is compiled, and may include the others. */
  files: [SourceFile, ...SourceFile[]];
  /** The name of the file in the editor. */
  shown: string;
  view: "spirv" | "reflection";
  settings: Settings;
}

export const DEFAULT_SETTINGS: Settings = {
  language: "glsl",
  stage: "fragment",
  target: "vulkan1.0",
  optimize: "legalize",
  dialect: "dxc",
  entryPoint: "",
  defines: "",
  autoMap: false,
};

export const MOST_FILES = 64;
const LONGEST_NAME = 200;

/** Why a file cannot have this name, or an empty string. */
export function faultOfName(name: string, taken: string[]): string {
  if (taken.includes(name)) return "Another file has this name.";
  if (name.length > LONGEST_NAME) return `A name has at most ${LONGEST_NAME} characters.`;
  const hasOddPart = name.split("/").some((part) => ["", ".", ".."].includes(part));
  return hasOddPart || /[\\\p{Cc}\p{Cs}]/u.test(name) ? "Write a name such as a.frag or common/light.glsl." : "";
}

function readFiles(value: unknown): State["files"] {
  if (!Array.isArray(value) || value.length === 0) throw new Error("it has no files");
  if (value.length > MOST_FILES) throw new Error(`it has more than ${MOST_FILES} files`);
  const names: string[] = [];
  const read = (file: Partial<SourceFile> | null): SourceFile => {
    if (typeof file?.name !== "string" || typeof file.text !== "string") throw new Error("a file is incomplete");
    if (faultOfName(file.name, names)) throw new Error("a file has a name that cannot be used");
    names.push(file.name);
    return { name: file.name, text: file.text };
  };
  return [read(value[0]), ...value.slice(1).map(read)];
}

function readSettings(value: Record<string, unknown> | undefined): Settings {
  const menus: Record<string, object | undefined> = MENUS;
  const entries = Object.entries(DEFAULT_SETTINGS).map(([name, fallback]) => {
    const [given, menu] = [value?.[name] ?? fallback, menus[name]];
    if (typeof given !== typeof fallback || (menu && !Object.hasOwn(menu, String(given)))) {
      throw new Error(`its setting “${name}” has an unknown value`);
    }
    return [name, given];
  });
  return Object.fromEntries(entries);
}

/** Trusts nothing, and throws an error that says what is wrong. */
export function readState(json: string): State {
  const value = JSON.parse(json);
  const files = readFiles(value?.files);
  const shown = (files.find((file) => file.name === value.shown) ?? files[0]).name;
  return {
    files,
    shown,
    view: value.view === "reflection" ? "reflection" : "spirv",
    settings: readSettings(value.settings),
  };
}

/** `A=1 B C="x + y"`: a name alone is 1, and quotes keep spaces. */
export function parseDefines(text: string): Record<string, string> {
  const definitions = [...text.matchAll(/([^\s=]+)(?:=(?:"([^"]*)"|(\S*)))?/g)];
  return Object.fromEntries(definitions.map(([, name, quoted, plain]) => [name, quoted ?? plain ?? "1"]));
}
