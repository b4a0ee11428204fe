// Connects the editors to the language server, and starts a new one if it fails or hangs.

import { hoverTooltips, LSPClient, serverCompletion, serverDiagnostics, signatureHelp } from "@codemirror/lsp-client";
import type { Extension } from "@codemirror/state";
import type { Stage } from "glasswing";
import { element } from "../dom";
import { parseDefines, type Settings } from "../project/state";
import { shaderLanguage } from "./languages";

const ROOT = "file:///playground";
const SILENCE_LIMIT_MS = 15_000;

const SUFFIXES: Record<Stage, string> = {
  vertex: "vert",
  tess_control: "tesc",
  tess_evaluation: "tese",
  geometry: "geom",
  fragment: "frag",
  compute: "comp",
  task: "task",
  mesh: "mesh",
  ray_generation: "rgen",
  any_hit: "rahit",
  closest_hit: "rchit",
  miss: "rmiss",
  intersection: "rint",
  callable: "rcall",
  library: "lib",
};

const HARMLESS_TAGS = ["p", "pre", "code", "span", "br"] as const;

/** The server escapes what users write. This is a second guard, since a link can hold any comment. */
function sanitizeHTML(html: string): string {
  const copy = (node: Node): Node | string => {
    const tag = HARMLESS_TAGS.find((name) => name === node.nodeName.toLowerCase());
    if (!tag || !(node instanceof Element)) return node.textContent ?? "";
    const className = node.className.match(/\btok-\w+/)?.[0] ?? "";
    return element(tag, { className }, ...Array.from(node.childNodes, copy));
  };
  const { body } = new DOMParser().parseFromString(html, "text/html");
  return element("div", {}, ...Array.from(body.childNodes, copy)).innerHTML;
}

function configuration({ language, stage, target, dialect, entryPoint, defines, autoMap }: Settings) {
  return {
    ...{ language, target, dialect },
    stage: SUFFIXES[stage],
    "entry-point": entryPoint.trim() || "main",
    "auto-map": autoMap,
    defines: parseDefines(defines),
    include: ["."],
  };
}

export class ServerConnection {
  readonly #client = new LSPClient({
    rootUri: ROOT,
    timeout: SILENCE_LIMIT_MS,
    sanitizeHTML,
    highlightLanguage: () => shaderLanguage,
    extensions: [serverCompletion(), hoverTooltips(), signatureHelp(), serverDiagnostics()],
  });
  #worker: Worker | undefined;
  #watchdog: number | undefined;

  /** What an editor of this file needs. */
  extension(name: string): Extension {
    return this.#client.plugin(`${ROOT}/${name.split("/").map(encodeURIComponent).join("/")}`, "glsl");
  }

  /** Tells the server of the latest texts and settings. After a failure, this starts a new one. */
  update(binary: WebAssembly.Module, settings: Settings): void {
    if (!this.#worker) this.#start(binary);
    this.#client.notification("workspace/didChangeConfiguration", { settings: configuration(settings) });
    this.#client.sync();
  }

  #start(binary: WebAssembly.Module): void {
    const worker = new Worker(new URL("./server-worker.ts", import.meta.url), { type: "module" });
    const handlers = new Set<(message: string) => void>();
    this.#worker = worker;
    worker.postMessage(binary);
    worker.onerror = () => this.#stop();
    worker.onmessage = ({ data }: MessageEvent<{ messages: string[]; isIdle: boolean }>) => {
      clearTimeout(this.#watchdog);
      this.#watchdog = undefined;
      if (!data.isIdle) this.#expectAnswer();
      for (const message of data.messages) for (const handler of handlers) handler(message);
    };
    const send = (message: string) => {
      worker.postMessage(message);
      this.#expectAnswer();
    };
    this.#client.connect({ send, subscribe: (it) => handlers.add(it), unsubscribe: (it) => handlers.delete(it) });
  }

  #expectAnswer(): void {
    this.#watchdog ??= window.setTimeout(() => this.#stop(), SILENCE_LIMIT_MS);
  }

  #stop(): void {
    clearTimeout(this.#watchdog);
    this.#worker?.terminate();
    [this.#worker, this.#watchdog] = [undefined, undefined];
    this.#client.disconnect();
  }
}
