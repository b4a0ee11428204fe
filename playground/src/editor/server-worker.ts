// The language server, away from the page. It answers each message with a list, so that the page knows it is alive.

import { type LanguageServer, load } from "glasswing/language-server";

let loading: Promise<LanguageServer> | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Checks one file at a time, so that requests get their turn. */
function work(server: LanguageServer): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    postMessage({ messages: server.work(), isIdle: !server.pending });
    if (server.pending) work(server);
  });
}

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data !== "string") loading = load(data);
  const server = await loading;
  if (!server || typeof data !== "string") return;
  try {
    postMessage({ messages: server.handle(data), isIdle: false });
    work(server);
  } catch (error) {
    reportError(error);
  }
};
