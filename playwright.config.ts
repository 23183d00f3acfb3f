import { execFileSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const chromium = process.env.CAPSTAN_CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();

export default defineConfig({
  testDir: "end2end",
  testMatch: "*.spec.ts",
  outputDir: process.env.CAPSTAN_RESULTS_DIR ?? "end2end/results",
  globalSetup: "./end2end/support/setup.ts",
  // The tests share one lab, and some change it.
  workers: 1,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium },
  },
});
