// Adding, renaming and removing files.

import { find } from "../dom";
import { faultOfName } from "../project/state";

export interface FileChoice {
  action: "save" | "promote" | "download" | "remove" | "";
  name: string;
}

/** Asks about the file `current`, or about a new one. */
export function askAboutFile(names: string[], current?: string): Promise<FileChoice> {
  const dialog = find<HTMLDialogElement>("#file-dialog");
  const input = find<HTMLInputElement>("#file-dialog input");
  const others = names.filter((name) => name !== current);
  const isOffered = {
    promote: current !== undefined && current !== names[0],
    download: current !== undefined,
    remove: current !== undefined && others.length > 0,
  };
  for (const [action, offered] of Object.entries(isOffered)) find(`#file-dialog [value=${action}]`).hidden = !offered;
  find("#file-title").textContent = current === undefined ? "New file" : "File";

  input.value = current ?? "";
  input.setCustomValidity("");
  input.oninput = () => input.setCustomValidity(faultOfName(input.value.trim(), others));
  dialog.returnValue = "";
  dialog.showModal();
  input.select();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve({ action: dialog.returnValue as FileChoice["action"], name: input.value.trim() });
  });
}
