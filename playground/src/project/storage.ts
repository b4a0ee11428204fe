// Keeps work across reloads. Each tab has its own copy, and a new tab starts with the latest.

import { readState, type State } from "./state";

/** `replaced` is the last work that a link, an example or the removal of a file pushed aside. */
type Slot = "current" | "replaced";

// Even naming a storage throws where the user has blocked it.
const STORAGES = [() => sessionStorage, () => localStorage];

export function readItem(key: string): string | undefined {
  for (const storage of STORAGES) {
    try {
      const value = storage().getItem(`glasswing.${key}`);
      if (value !== null) return value;
    } catch {}
  }
  return undefined;
}

/** Gives whether there was room. */
export function writeItem(key: string, value: string): boolean {
  try {
    for (const storage of STORAGES) storage().setItem(`glasswing.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

export function loadState(slot: Slot): State | undefined {
  try {
    return readState(readItem(slot) ?? "");
  } catch {
    return undefined;
  }
}

export const saveState = (slot: Slot, state: State): boolean => writeItem(slot, JSON.stringify(state));
