// The editors and the outputs, and what flows between them.

import binaryUrl from "glasswing/complete.wasm?url";
import { CompilerClient } from "./compiler/client";
import type { Compiled, Origin, Outcome } from "./compiler/messages";
import { download, find, messageOf, notify } from "./dom";
import { Editors } from "./editor/editors";
import { ServerConnection } from "./editor/server";
import { Listing } from "./output/listing";
import { showProblems, showStatus, showSummary } from "./output/problems";
import { showReflection } from "./output/reflection";
import { Picture } from "./picture/picture";
import type { State } from "./project/state";
import { saveState } from "./project/storage";
import { readSettings, setUpSettings, writeSettings } from "./settings-form";

const TYPING_PAUSE_MS = 150;

/** Fetched once, and shared by the workers. */
async function loadBinary(): Promise<WebAssembly.Module> {
  const response = await fetch(binaryUrl);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Workbench {
  readonly #server = new ServerConnection();
  readonly #editors = new Editors(this.#server, { onEdit: () => this.#changed(), onMove: () => this.#followSource() });
  readonly #listing = new Listing((origin) => this.#followListing(origin));
  readonly #picture = new Picture();
  readonly #compiler = new CompilerClient((outcome) => this.#show(outcome));
  #binary: Promise<WebAssembly.Module> | undefined;
  #view: State["view"] = "spirv";
  #compiled: Compiled | undefined;
  /** Runs while a change has not gone to the compiler yet. */
  #timer: number | undefined;

  constructor() {
    setUpSettings(() => this.#changed());
    for (const tab of find("#views").querySelectorAll("button")) {
      tab.onclick = () => this.#setView(tab.value as State["view"]);
    }
    const name = () => this.state.files[0].name.split("/").at(-1);
    find("#download-module").onclick = () => download(`${name()}.spv`, this.#compiled?.words ?? "");
    find("#download-listing").onclick = () => download(`${name()}.spvasm`, this.#compiled?.listing ?? "");
  }

  get state(): State {
    const files = this.#editors.files as State["files"];
    return { files, shown: this.#editors.shown, view: this.#view, settings: readSettings() };
  }

  /** Starts on other work, whose outputs have nothing to do with those on show. */
  open(state: State): void {
    this.#listing.setText("");
    find("#reflection").replaceChildren();
    this.#picture.note("The picture comes once the shader compiles.");
    writeSettings(state.settings);
    this.#setView(state.view);
    this.setFiles(state.files, state.shown);
  }

  setFiles(files: State["files"], shown: string): void {
    this.#editors.setFiles(files, shown);
    this.#changed(0);
  }

  focusEditor(): void {
    this.#editors.focus();
  }

  save(): void {
    if (!saveState("current", this.state)) notify("This browser cannot store your work, so a reload would lose it.");
  }

  #setView(view: State["view"]): void {
    this.#view = view;
    for (const tab of find("#views").querySelectorAll("button")) {
      tab.ariaPressed = String(tab.value === view);
      find(`#${tab.value}`).hidden = tab.value !== view;
    }
  }

  #setCompiled(compiled: Compiled | undefined): void {
    this.#compiled = compiled;
    this.#listing.show(compiled);
    for (const id of ["#download-module", "#download-listing"]) find<HTMLButtonElement>(id).disabled = !compiled;
  }

  #changed(delay = TYPING_PAUSE_MS): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#compile(), delay);
    find("#output").ariaBusy = "true";
  }

  async #compile(): Promise<void> {
    this.#timer = undefined;
    this.save();
    try {
      this.#binary ??= loadBinary();
      const binary = await this.#binary;
      const { files, settings } = this.state;
      showStatus("Compiling…");
      this.#compiler.submit({ binary, files, settings });
      this.#server.update(binary, settings);
    } catch (error) {
      this.#binary = undefined;
      this.#show({ diagnostics: [], fault: `The compiler could not be loaded: ${messageOf(error)}` });
    }
  }

  #show(outcome: Outcome): void {
    if (this.#timer !== undefined) return;
    const { compiled, diagnostics } = outcome;
    showProblems(diagnostics, (location) => this.#editors.goTo(location));
    showSummary(outcome);
    this.#setCompiled(compiled);
    if (compiled) showReflection(compiled.reflection);
    if (readSettings().stage !== "fragment") this.#picture.show(null);
    else if (compiled) this.#picture.show(compiled.words);
    find("#output").classList.toggle("outdated", !compiled);
    find("#output").ariaBusy = "false";
    this.#followSource();
  }

  #followSource(): void {
    const { cursor } = this.#editors;
    const hasCode = this.#listing.mark(cursor, { scroll: true });
    this.#editors.mark(hasCode ? cursor : undefined, { reveal: false });
  }

  #followListing(origin: Origin | undefined): void {
    this.#listing.mark(origin, { scroll: false });
    this.#editors.mark(origin, { reveal: true });
  }
}
