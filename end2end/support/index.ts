// What specs import. `page` is signed in, and a test fails on any error that its pages log or throw,
// and on any request to another host.

import { AxeBuilder } from "@axe-core/playwright";
import { test as base, type BrowserContext, expect, type Page, type Response } from "@playwright/test";

import { type PageOf, signInAs } from "./iam.ts";
import { type RunningConsole, signIn, startConsole } from "./servers.ts";
import { site } from "./setup.ts";

export { kubeconfigOf, kubectl } from "./kubectl.ts";
export { expect, signIn, site };

interface Fixtures {
  /** For `test.use({ signedIn: false })`. */
  signedIn: boolean;
  /** Declares HTTP error statuses or network errors that the test provokes, which the browser logs by itself. */
  expectStatus: (...statuses: (number | `net::${string}`)[]) => void;
  /** Starts a second console with these settings. The browser's session is then with that one. */
  otherConsole: (settings: Record<string, string>) => Promise<RunningConsole>;
  /** Signs a user in beside the admin: `await pageOf(await makeUser(site(), "name", [allow(["cluster:List"])]))`. */
  pageOf: PageOf;
  /** What the test's pages have logged or thrown. */
  browserErrors: string[];
}

function collectErrors(context: BrowserContext, errors: string[]): void {
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (error) => errors.push(error.error().message));
  context.on("request", (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol.startsWith("http") && hostname !== "127.0.0.1") errors.push(`Requested ${request.url()}`);
  });
}

export const test = base.extend<Fixtures>({
  signedIn: [true, { option: true }],

  baseURL: ({}, use) => use(site().url),

  storageState: ({ signedIn }, use) => use({ cookies: signedIn ? site().cookies : [], origins: [] }),

  browserErrors: ({}, use) => use([]),

  expectStatus: [
    async ({ context, browserErrors: errors }, use) => {
      const expected: string[] = [];
      collectErrors(context, errors);
      await use((...statuses) => expected.push(...statuses.map(String)));
      const isExpected = (error: string): boolean =>
        error.startsWith("Failed to load resource") && expected.some((status) => error.includes(status));
      expect(errors.filter((error) => !isExpected(error))).toEqual([]);
    },
    { auto: true },
  ],

  otherConsole: async ({ context }, use) => {
    const started: RunningConsole[] = [];
    await use(async (settings) => {
      const running = await startConsole(settings);
      started.push(running);
      await context.addCookies(running.cookies);
      return running;
    });
    // Their streams would log errors once the console has gone.
    await Promise.all(context.pages().map((page) => page.goto("about:blank")));
    await Promise.all(started.map((running) => running.stop()));
  },

  // It names `otherConsole` so that its pages close before such a console stops.
  pageOf: async ({ browser, browserErrors, otherConsole }, use) => {
    void otherConsole;
    const contexts: BrowserContext[] = [];
    await use(async (user, at = site()) => {
      const context = await browser.newContext({ baseURL: at.url, storageState: { cookies: [], origins: [] } });
      contexts.push(context);
      collectErrors(context, browserErrors);
      await signInAs(context.request, at, user);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

export async function hydrated(page: Page): Promise<void> {
  await page.locator("html[data-hydrated]").waitFor({ state: "attached" });
}

/** Loads a page and waits until it is interactive. Give `url` no leading slash: "s/fra-prod", or "./" for the fleet. */
export async function visit(page: Page, url: string): Promise<Response | null> {
  const response = await page.goto(url);
  await hydrated(page);
  return response;
}

export async function expectAccessible(page: Page): Promise<void> {
  // The usual mode opens a second page for each run, which only frames need.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect(found).toEqual([]);
}

export async function expectNoSidewaysScroll(page: Page): Promise<void> {
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
  expect(overflow, `overflow of ${page.url()}`).toBeLessThanOrEqual(0);
}
