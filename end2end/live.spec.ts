import type { BrowserContext, Page } from "@playwright/test";

import { clusterRow, setPaused } from "./support/fleet.ts";
import { expect, site, test, visit } from "./support/index.ts";
import { startRelay } from "./support/relay.ts";

const IDENTITY = "fra-prod/proj-platform/identity";

/** Playwright's pages never become hidden by themselves. */
async function setVisibility(tab: Page, state: DocumentVisibilityState): Promise<void> {
  await tab.evaluate((value) => {
    Object.defineProperty(document, "visibilityState", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, state);
}

async function openEight(context: BrowserContext, hide: boolean): Promise<Page[]> {
  const tabs: Page[] = [];
  while (tabs.length < 8) {
    const tab = await context.newPage();
    await visit(tab, tabs.length % 2 ? "?q=identity" : "s/fra-prod?q=identity");
    await expect(clusterRow(tab, IDENTITY)).toHaveAttribute("data-health", "healthy");
    if (hide) await setVisibility(tab, "hidden");
    tabs.push(tab);
  }
  return tabs;
}

test.afterEach(() => setPaused("proj-platform", "identity", false));

test("eight visible tabs over HTTP/1.1 all load and all update", async ({ context }) => {
  const tabs = await openEight(context, false);
  await setPaused("proj-platform", "identity", true);
  for (const tab of tabs) await expect(clusterRow(tab, IDENTITY)).toHaveAttribute("data-health", "paused");
});

test("eight hidden tabs each catch up when shown", async ({ context }) => {
  const tabs = await openEight(context, true);
  await setPaused("proj-platform", "identity", true);
  for (const tab of tabs) {
    await expect(clusterRow(tab, IDENTITY)).toHaveAttribute("data-health", "healthy");
    await setVisibility(tab, "visible");
    await expect(clusterRow(tab, IDENTITY)).toHaveAttribute("data-health", "paused");
    await setVisibility(tab, "hidden");
  }
});

test("a lost connection is shown, and the page catches up once it is back", async ({ page, expectStatus }) => {
  expectStatus("net::ERR_");
  const relay = await startRelay(Number(new URL(site().url).port));
  await visit(page, `http://127.0.0.1:${relay.port}/console/?q=identity`);
  const connection = page.getByRole("status", { name: "Connection" });
  await expect(connection).toHaveText("Live");

  relay.cut();
  await expect(connection).toHaveText("Reconnecting");
  await setPaused("proj-platform", "identity", true);
  relay.restore();
  await expect(connection).toHaveText("Live");
  await expect(clusterRow(page, IDENTITY)).toHaveAttribute("data-health", "paused");
});
