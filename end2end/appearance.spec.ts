import { LEDGER, SHOP } from "./support/fleet.ts";
import { expect, expectAccessible, expectNoSidewaysScroll, hydrated, test, visit } from "./support/index.ts";

const PAGES = ["./", "s/fra-prod", "s/sin-edge", LEDGER, `${LEDGER}/timeline`];

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ page, context, expectStatus }) => {
    expectStatus(404);
    await page.emulateMedia({ colorScheme });
    for (const url of [...PAGES, "nowhere"]) {
      await visit(page, url);
      await expectAccessible(page);
    }
    await page.goto("about:blank");
    await context.clearCookies();
    await visit(page, "login?error=rate");
    await expectAccessible(page);
  });
}

for (const width of [390, 1440]) {
  test(`at ${width} px nothing overflows, and nothing moves on hydration`, async ({ page }) => {
    await page.setViewportSize({ width, height: 900 });
    // So that Continue has somewhere to lead.
    await visit(page, SHOP);
    let held = Promise.resolve();
    await page.route("**/*.wasm", (route) => held.then(() => route.continue()));
    const painted = (): Promise<unknown> =>
      page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

    // Searches leave out the cluster that is upgrading, whose row changes by itself.
    for (const url of ["?q=payments", "s/fra-prod?q=payments", ...PAGES.slice(2)]) {
      let release = (): void => undefined;
      held = new Promise((resolve) => (release = resolve));
      await page.goto(url, { waitUntil: "domcontentloaded" });
      await painted();
      const moved = await page.evaluateHandle(() => {
        const shifts: PerformanceEntry[] = [];
        new PerformanceObserver((list) => shifts.push(...list.getEntries())).observe({ type: "layout-shift" });
        return shifts;
      });
      release();
      await hydrated(page);
      await painted();
      expect(await moved.evaluate((shifts) => shifts.length), `shifts on ${url}`).toBe(0);
      await expectNoSidewaysScroll(page);
    }
  });
}
