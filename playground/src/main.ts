// The playground. This file has what replaces or shares the work; `workbench.ts` has the editing and compiling.

import { button, dismissNotice, download, element, find, messageOf, notify } from "./dom";
import { askAboutFile } from "./editor/file-dialog";
import { EXAMPLES, FIRST_EXAMPLE, isExample } from "./project/examples";
import { fromFragment, toFragment } from "./project/link";
import { MOST_FILES, type State } from "./project/state";
import { loadState, saveState } from "./project/storage";
import { setUpTheme } from "./theme";
import { Workbench } from "./workbench";

const EARLIER_WORK = "Your earlier work";
const workbench = new Workbench();
const examples = find<HTMLSelectElement>("#examples");

function listExamples(): void {
  const chosen = examples.value;
  const titles = [...EXAMPLES.keys(), ...(loadState("replaced") ? [EARLIER_WORK] : [])];
  examples.replaceChildren(...titles.map((title) => new Option(title, title, false, title === chosen)));
}

/** Puts the present work aside, and offers the way back. */
function keepPresentWork(message: string): void {
  const present = workbench.state;
  saveState("replaced", present);
  listExamples();
  const undo = () => {
    dismissNotice();
    workbench.open(present);
    workbench.focusEditor();
  };
  notify(message, button("Undo", undo));
}

function replaceWork(state: State): void {
  const isSame = JSON.stringify(state) === JSON.stringify(workbench.state);
  if (isSame || isExample(workbench.state)) dismissNotice();
  else keepPresentWork("Your earlier work is now at the end of the examples.");
  workbench.open(state);
}

async function openLink(): Promise<void> {
  const fragment = location.hash.slice(1);
  if (!fragment) return;
  // Otherwise a reload would put the link in place of the edits made since.
  history.replaceState(null, "", location.pathname + location.search);
  try {
    replaceWork(await fromFragment(fragment));
    workbench.save();
  } catch (error) {
    notify(`This link cannot be opened: ${messageOf(error)}. Your own work is unchanged.`);
  }
}

async function share(): Promise<void> {
  try {
    const link = new URL(`#${await toFragment(workbench.state)}`, location.href).href;
    const field = element("input", { value: link, readOnly: true, ariaLabel: "Link", onfocus: () => field.select() });
    const isCopied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    notify(isCopied ? "The link is copied. It holds every file and setting." : "Copy this link:", field);
    if (!isCopied) field.focus();
  } catch (error) {
    notify(`There can be no link to this work: ${messageOf(error)}.`);
  }
}

async function addFile(): Promise<void> {
  const { files } = workbench.state;
  if (files.length >= MOST_FILES) return notify(`The playground holds at most ${MOST_FILES} files.`);
  const { action, name } = await askAboutFile(files.map((file) => file.name));
  if (action !== "save") return;
  workbench.setFiles([...files, { name, text: "" }], name);
  workbench.focusEditor();
}

async function editFile(): Promise<void> {
  const { files, shown } = workbench.state;
  const names = files.map((file) => file.name);
  const { action, name } = await askAboutFile(names, shown);
  const index = names.indexOf(shown);
  const file = { name, text: files[index]?.text ?? "" };
  const [firstOther, ...others] = files.toSpliced(index, 1);
  if (action === "save") workbench.setFiles(files.with(index, file) as State["files"], name);
  if (action === "download") download(shown, file.text);
  if (action === "promote" && firstOther) workbench.setFiles([file, firstOther, ...others], name);
  if (action === "remove" && firstOther) {
    keepPresentWork(`Removed ${shown}.`);
    workbench.setFiles([firstOther, ...others], firstOther.name);
  }
}

setUpTheme();
listExamples();
workbench.open(loadState("current") ?? FIRST_EXAMPLE);
openLink();

// A menu changes with each arrow key, so choosing and opening are two steps.
find("#open-example").onclick = () => {
  const state = examples.value === EARLIER_WORK ? loadState("replaced") : EXAMPLES.get(examples.value);
  if (state) replaceWork(state);
};
find("#share").onclick = share;
find("#add-file").onclick = addFile;
find("#edit-file").onclick = editFile;
addEventListener("hashchange", openLink);
addEventListener("pagehide", () => workbench.save());
