import { cells, clusterRow, heading, names, SHOP } from "./support/fleet.ts";
import { expect, test, visit } from "./support/index.ts";

test("Summary shows the nodes, every field of a cluster, and what is on offer", async ({ page }) => {
  await visit(page, "s/fra-prod?tab=no-such-tab");
  await expect(page).toHaveTitle("fra-prod · Capstan");
  await expect(page.getByRole("link", { name: "Summary" })).toHaveAttribute("aria-current", "page");
  await expect(page.getByRole("main").locator("header")).toContainText(/talos.*Ready.*https:\/\/127.*Frankfurt/);
  await expect(page.getByRole("group", { name: "Nodes" })).toContainText("9All ready");
  await expect(page.getByRole("group", { name: "CPU" })).toContainText("408 cores403.5 cores allocatable");
  await expect(page.getByRole("group", { name: "Memory" })).toContainText("3.1 TiB");
  await expect(page.getByRole("group", { name: "Storage (raw)" })).toContainText("7.9 TiB");
  expect(await cells(clusterRow(page, "fra-prod/proj-retail/catalog"))).toMatchObject({
    Namespace: "proj-retail",
    Provider: "vSphere",
    Phase: "Provisioned",
    Available: "Yes",
    Class: "vsphere-standard",
    Version: "v1.35.4",
    "Control plane": expect.stringMatching(/3\/3\s*3 up to date/),
    Workers: expect.stringMatching(/3\/3\s*3 up to date/),
    "API server": expect.stringMatching(/:6443$/),
    "Pods CIDR": expect.stringMatching(/\/\d+$/),
    "Services CIDR": expect.stringMatching(/\/\d+$/),
    Age: "233d",
  });
  await expect(page.getByRole("region", { name: "Kubernetes Versions" })).toContainText("v1.36.2");
  await expect(page.getByRole("region", { name: "Availability Zones" })).toContainText("hall-a");
  await expect(page.getByRole("region", { name: "VM Classes" })).toContainText("u1.medium4 vCPU · 16 GiB");

  await page.getByRole("link", { name: "Down 1" }).click();
  await expect(names(page)).toHaveText(["depot-hamburg"]);
  // The filter stays behind with its supervisor.
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "ams-legacy" }).click();
  await expect(heading(page)).toHaveText("ams-legacy");
  await expect(clusterRow(page, "ams-legacy/proj-finance/erp")).toContainText("Healthy");
  await page.goBack();
  await expect(names(page)).toHaveText(["depot-hamburg"]);
});

test("Refresh Cache is accepted, and the clusters stay", async ({ page }) => {
  await visit(page, "s/ams-legacy");
  const answer = page.waitForResponse("**/api/supervisors/ams-legacy/refresh");
  await page.getByRole("button", { name: "Refresh Cache" }).click();
  expect((await answer).status()).toBe(202);
  await expect(page.getByText("Refreshing ams-legacy.")).toBeVisible();
  await expect(clusterRow(page, "ams-legacy/proj-finance/erp")).toHaveAttribute("data-health", "healthy");
});

test("Continue appears once a cluster has been opened, and leads there from any supervisor", async ({ page }) => {
  await visit(page, "s/fra-prod");
  const link = page.getByRole("link", { name: "Continue" });
  await expect(link).toBeHidden();
  await clusterRow(page, "fra-prod/proj-demo/shop").getByRole("link").click();
  await expect(heading(page)).toHaveText("shop");

  await visit(page, "s/ams-legacy");
  await expect(link).toHaveAccessibleDescription("shop · Cluster in proj-demo · fra-prod");
  await link.click();
  await expect(page).toHaveURL(SHOP);
});

test("Continue keeps the last eight, for this viewer only", async ({ page }) => {
  const { id } = (await (await page.request.get("api/auth/me")).json()) as { id: string };
  const older = Array.from({ length: 8 }, (_, index) => ({ supervisor: "a", namespace: "b", name: `c${index}` }));
  const store = (key: string): Promise<void> =>
    page.evaluate(([key, json]) => localStorage.setItem(key, json), [key, JSON.stringify(older)]);
  await visit(page, "./");
  await store("capstan.recent.someone-else");
  await visit(page, "s/fra-prod");
  await expect(page.getByRole("link", { name: "Continue" })).toBeHidden();

  await store(`capstan.recent.${id}`);
  await visit(page, SHOP);
  const stored = await page.evaluate((key) => localStorage.getItem(key), `capstan.recent.${id}`);
  const shop = { supervisor: "fra-prod", namespace: "proj-demo", name: "shop" };
  expect(JSON.parse(stored ?? "")).toEqual([shop, ...older.slice(0, 7)]);
});

test("an unreachable supervisor says so, with no empty cards and no way to create", async ({ page }) => {
  await visit(page, "s/sin-edge");
  await expect(page.getByRole("heading", { name: "sin-edge is unreachable" })).toBeVisible();
  await expect(page.getByRole("main").getByRole("region")).toHaveCount(1);
  const create = page.getByRole("link", { name: "Create cluster" });
  await expect(create).toBeDisabled();
  await expect(create).toHaveAccessibleDescription("sin-edge is unreachable.");
});

for (const url of ["s/nowhere", "s/fra-prod/clusters/proj-demo/nothing", "no/such/page"]) {
  test(`${url} is not found`, async ({ page, expectStatus }) => {
    expectStatus(404);
    expect((await visit(page, url))?.status()).toBe(404);
    await expect(heading(page)).toHaveText("Not found");
    await page.getByRole("link", { name: "Back to the fleet" }).click();
    await expect(heading(page)).toHaveText("Fleet");
  });
}
