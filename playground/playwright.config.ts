import { defineConfig } from "@playwright/test";
import { CHROMIUM } from "../packages/npm/bench/browser.js";

const PORT = Number(process.env.PORT ?? 4173);

export default defineConfig({
  testDir: "test",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 40_000 },
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    viewport: { width: 1360, height: 820 },
    // The picture then stands still until a test starts it.
    reducedMotion: "reduce",
    launchOptions: {
      executablePath: CHROMIUM,
      // WebGL on the CPU, where there is no GPU.
      args: ["--enable-unsafe-swiftshader"],
    },
  },
  webServer: {
    command: "npm run serve -- --strictPort",
    port: PORT,
    reuseExistingServer: true,
  },
});
