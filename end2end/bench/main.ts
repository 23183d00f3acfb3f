// The benchmark's browser rows. `capstan-lab bench` writes the settings to stdin and reads the samples from stdout.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { json } from "node:stream/consumers";
import { chromium } from "@playwright/test";
import { measureLoads } from "./loads.ts";
import type { Settings } from "./session.ts";
import { measureWrites } from "./writes.ts";

function chromiumPath(): string {
  const program = process.env.CAPSTAN_CHROMIUM ?? "chromium";
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program));
  const found = (program.includes("/") ? [program] : onPath).find((path) => existsSync(path));
  if (found === undefined) throw new Error(`${program} was not found: install Chromium or set CAPSTAN_CHROMIUM`);
  return found;
}

const settings = (await json(process.stdin)) as Settings;
const browser = await chromium.launch({ executablePath: chromiumPath() });
try {
  const loads = await measureLoads(browser, settings);
  const writes = await measureWrites(browser, settings);
  console.log(JSON.stringify({ ...loads, ...writes }));
} finally {
  await browser.close();
}
