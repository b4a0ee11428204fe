import { defineConfig } from "vite";

export default defineConfig({
  // The site works below any path.
  base: "./",
  worker: { format: "es" },
  preview: { host: "127.0.0.1", port: Number(process.env.PORT ?? 4173) },
});
