import { cells, clusterRow, heading, names, pausedCluster, setPaused, withObjects } from "./support/fleet.ts";
import { expect, expectAccessible, hydrated, test, visit } from "./support/index.ts";

test("it opens on a verdict, worst first, and calls out a supervisor that cannot be read", async ({ page }) => {
  await visit(page, "./");
  await expect(page).toHaveTitle("Fleet · Capstan");
  await expect(names(page).first()).toHaveText("depot-hamburg");
  await expect(page.getByText("sin-edge is unreachable")).toBeVisible();
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
  expect(await cells(clusterRow(page, "fra-prod/proj-retail/shop"))).toMatchObject({
    Status: "Healthy",
    Supervisor: "fra-prod",
    "Control plane": "3/3",
    Workers: "6/6",
    Version: "v1.35.4",
    Provider: "Kubevirt",
    Class: "talos-kubevirt",
  });
  expect(await cells(clusterRow(page, "fra-prod/proj-demo/preview"))).toMatchObject({ Class: "–" });
  await expect(clusterRow(page, "fra-prod/proj-retail/checkout")).toHaveAttribute("data-health", "progressing");

  await page.getByRole("link", { name: /^4 of \d+ clusters need attention/ }).click();
  await expect(names(page)).toHaveText(["depot-hamburg", "analytics", "ledger", "search"]);
});

test("counts filter, and Back undoes each step", async ({ page }) => {
  await visit(page, "./");
  const counts = page.getByRole("navigation", { name: "Filter by health" });
  await counts.getByRole("link", { name: "Stuck 2" }).click();
  await expect(page).toHaveURL("?health=stuck");
  await expect(names(page)).toHaveText(["analytics", "ledger"]);
  await expect(counts.getByRole("link", { name: "Stuck 2" })).toHaveAttribute("aria-current", "true");

  const search = page.getByRole("searchbox", { name: "Search clusters" });
  await search.pressSequentially("ledger", { delay: 40 });
  await expect(page).toHaveURL("?q=ledger&health=stuck");
  await expect(names(page)).toHaveText(["ledger"]);
  await expect(search).toBeFocused();

  await page.goBack();
  await expect(search).toHaveValue("");
  await expect(names(page)).toHaveText(["analytics", "ledger"]);
  await page.goBack();
  await expect(counts.getByRole("link", { name: /^All/ })).toHaveAttribute("aria-current", "true");
  await expect(clusterRow(page, "ams-legacy/proj-finance/erp")).toBeVisible();
});

test("search by label, supervisor and order are in the URL and survive a reload", async ({ page }) => {
  await visit(page, "./");
  await page.getByRole("searchbox", { name: "Search clusters" }).fill("env=staging");
  await page.getByRole("combobox", { name: "Supervisor" }).selectOption("ams-legacy");
  await expect(page).toHaveURL("?supervisor=ams-legacy&q=env%3Dstaging");
  const byName = page.getByRole("columnheader", { name: "Name", exact: true });
  await byName.getByRole("link").click();
  await expect(byName).toHaveAttribute("aria-sort", "ascending");
  await expect(names(page)).toHaveText(["billing-staging", "tracking"]);
  await byName.getByRole("link").click();
  await expect(names(page)).toHaveText(["tracking", "billing-staging"]);

  await page.reload();
  await hydrated(page);
  await expect(page).toHaveURL("?supervisor=ams-legacy&q=env%3Dstaging&sort=-name");
  await expect(byName).toHaveAttribute("aria-sort", "descending");
  await expect(names(page)).toHaveText(["tracking", "billing-staging"]);
  await expect(page.getByRole("combobox", { name: "Supervisor" })).toHaveValue("ams-legacy");
});

test("what is typed before the page is interactive is searched for", async ({ page }) => {
  let release = (): void => undefined;
  const typed = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => typed.then(() => route.continue()));
  await page.goto("./", { waitUntil: "domcontentloaded" });
  await page.getByRole("searchbox", { name: "Search clusters" }).fill("warehouse");
  release();
  await expect(names(page)).toHaveText(["warehouse"]);
});

test("no match and a bad parameter each say so, and lead back", async ({ page, expectStatus }) => {
  await visit(page, "./");
  await page.getByRole("searchbox", { name: "Search clusters" }).fill("100%41 & more");
  await expect(page.getByRole("heading", { name: "No cluster matches" })).toBeVisible();
  await expect(page.getByRole("searchbox", { name: "Search clusters" })).toHaveValue("100%41 & more");
  await page.getByRole("link", { name: "Clear filters" }).click();
  await expect(names(page).first()).toHaveText("depot-hamburg");

  expectStatus(400);
  expect((await visit(page, "?sort=colour"))?.status()).toBe(400);
  await expect(page.getByRole("main")).toContainText("sort");
  await page.getByRole("link", { name: "Back to the fleet" }).click();
  await expect(heading(page)).toHaveText("Fleet");
});

test("a long list is paged", async ({ page }) => {
  const clusters = Array.from({ length: 55 }, (_, index) => pausedCluster(`paged-${10 + index}`));
  await withObjects(clusters, async () => {
    await visit(page, "?q=paged-&sort=name");
    await expect(page.getByText("1–50 of 55 clusters")).toBeVisible();
    await expect(names(page)).toHaveCount(50);
    await expect(page.getByRole("link", { name: "Previous" })).toHaveAccessibleDescription("This is the first page.");
    await page.getByRole("link", { name: "Next" }).click();
    await expect(page).toHaveURL("?q=paged-&sort=name&offset=50");
    await expect(names(page)).toHaveText(["paged-60", "paged-61", "paged-62", "paged-63", "paged-64"]);
    await expect(page.getByRole("link", { name: "Next" })).toBeDisabled();

    await page.getByRole("searchbox", { name: "Search clusters" }).fill("paged-1");
    await expect(page).toHaveURL("?q=paged-1&sort=name");
    await expect(names(page)).toHaveCount(10);
  });
  await expect(page.getByRole("heading", { name: "No cluster matches" })).toBeVisible();
});

test("a change made with kubectl appears without a reload, and touches no other row", async ({ page }) => {
  await visit(page, "?q=proj-platform&sort=name");
  const row = clusterRow(page, "fra-prod/proj-platform/identity");
  await row.getByRole("link").focus();
  const touched = await page.getByRole("table", { name: "Clusters" }).evaluateHandle((table) => {
    const ids = new Set<string | undefined>();
    const note = ({ target }: MutationRecord): void => {
      ids.add((target instanceof Element ? target : target.parentElement)?.closest("tr")?.dataset.cluster);
    };
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver((records) => records.forEach(note)).observe(table, everything);
    return ids;
  });

  await setPaused("proj-platform", "identity", true);
  try {
    await expect(row).toHaveAttribute("data-health", "paused");
    await expect(row).toContainText("Paused");
    await expect(page.getByRole("link", { name: "Paused 2" })).toBeVisible();
  } finally {
    await setPaused("proj-platform", "identity", false);
  }
  await expect(row).toHaveAttribute("data-health", "healthy");
  await expect(row.getByRole("link")).toBeFocused();
  expect(await touched.evaluate((ids) => [...ids])).toEqual(["fra-prod/proj-platform/identity"]);
});

test("Create cluster asks where, and says why not on a supervisor that is down", async ({ page }) => {
  await visit(page, "./");
  await page.getByRole("button", { name: "Create cluster" }).click();
  const dialog = page.getByRole("dialog", { name: "Create a cluster on" });
  await expect(dialog.getByRole("link", { name: "sin-edge is unreachable" })).toBeDisabled();
  await expectAccessible(page);
  await dialog.getByRole("link", { name: "ams-legacy" }).click();
  await expect(page).toHaveURL("s/ams-legacy/create");
  await expect(dialog).toBeHidden();
});
