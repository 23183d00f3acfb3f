import { clusterRow, heading, LEDGER, names, pausedCluster, SHOP, withObjects } from "./support/fleet.ts";
import { expect, hydrated, kubectl, test, visit } from "./support/index.ts";

test("a tenant that is down and a change that is stuck are different states", async ({ page }) => {
  const health = page.getByRole("region", { name: "Health" });
  await visit(page, "s/fra-prod/clusters/proj-edge/depot-hamburg");
  await expect(health).toContainText(/^Down.*control plane does not answer/);

  await visit(page, LEDGER);
  await expect(health).toContainText(/^Stuck.*until someone acts/);
  await expect(page.getByRole("table", { name: "Machines" }).getByRole("row").nth(1)).toContainText("Stuck");
  await page.getByRole("link", { name: "Timeline" }).click();
  await expect(heading(page)).toHaveText("ledger is stuck");
  await expect(page.getByRole("listitem").filter({ hasText: "Blocked" })).toHaveCount(1);
  await expect(page.getByRole("link", { name: "Open cluster" })).toHaveCount(0);
});

test("the same name in two namespaces is two clusters", async ({ page }) => {
  await visit(page, SHOP);
  await expect(page.getByRole("group", { name: "Workers" })).toContainText("2/2");
  await page.keyboard.press("/");
  await page.keyboard.type("shop");
  await page.getByRole("option", { name: "shop proj-retail" }).click();
  await expect(page).toHaveURL("s/fra-prod/clusters/proj-retail/shop");
  await expect(page.getByRole("group", { name: "Workers" })).toContainText("6/6");
  await expect(names(page, "Worker groups")).toHaveText(["burst", "md0"]);
  await expect(names(page, "Machines")).toHaveCount(9);
  await page.goBack();
  await expect(names(page, "Machines")).toHaveCount(3);
});

test("facts can be copied, and a label searches the fleet", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await visit(page, "s/ams-legacy/clusters/proj-logistics/routing");
  await page.getByRole("button", { name: "Copy API server" }).click();
  await expect(page.getByText("Copied the API server.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^\S+:6443$/);
  await page.getByRole("link", { name: "team=logistics" }).click();
  await expect(names(page)).toHaveText(["depot-rotterdam", "routing", "tracking"]);
});

test("each lazy route loads by link and by reload", async ({ page }) => {
  await visit(page, "./");
  const steps = [
    { link: page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "fra-prod" }), title: "fra-prod" },
    { link: clusterRow(page, "fra-prod/proj-demo/shop").getByRole("link"), title: "shop" },
    { link: page.getByRole("link", { name: "Timeline" }), title: "shop is available" },
    { link: page.getByRole("link", { name: "Open cluster" }), title: "shop" },
  ];
  for (const { link, title } of steps) {
    await link.click();
    await expect(heading(page)).toHaveText(title);
    await expect(page).toHaveTitle(`${title} · Capstan`);
    await page.reload();
    await hydrated(page);
    await expect(heading(page)).toHaveText(title);
  }
  const crumbs = page.getByRole("navigation", { name: "Breadcrumbs" }).getByRole("listitem");
  await expect(crumbs).toHaveText(["Fleet", "fra-prod", "proj-demo", "shop"]);
});

test("markup in a condition stays text, and a cluster that is deleted says so", async ({ page, expectStatus }) => {
  expectStatus(404);
  const message = `</script></td><b id="marked">"bold" & 'brash'</b><!--`;
  const conditions = page.getByRole("table", { name: "Conditions" });
  await withObjects([pausedCluster("marked-up")], async () => {
    await visit(page, "s/fra-prod/clusters/proj-demo/marked-up");
    await expect(conditions).toContainText("Paused");
    const value = { type: "Custom", status: "False", reason: "Odd", message, lastTransitionTime: "2026-01-01T00:00:00Z" };
    const patch = JSON.stringify([{ op: "add", path: "/status/conditions/-", value }]);
    const target = ["cluster", "marked-up", "-n", "proj-demo", "--subresource=status"];
    await kubectl("fra-prod", ["patch", ...target, "--type=json", "-p", patch]);
    await expect(conditions).toContainText(message);

    await page.reload();
    await hydrated(page);
    await expect(conditions).toContainText(message);
    await expect(page.locator("#marked")).toHaveCount(0);
  });
  await expect(heading(page)).toHaveText("marked-up is gone");
  await visit(page, "s/fra-prod");
  await expect(page.getByRole("link", { name: "Continue" })).toBeHidden();
});

test("the timeline follows a change to its end", async ({ page }) => {
  const scale = (replicas: number): Promise<string> => {
    const patch = [{ op: "replace", path: "/spec/topology/workers/machineDeployments/0/replicas", value: replicas }];
    return kubectl("fra-prod", ["patch", "cluster", "sandbox", "-n", "proj-demo", "--type=json", "-p", JSON.stringify(patch)]);
  };
  await visit(page, "s/fra-prod/clusters/proj-demo/sandbox/timeline");
  await expect(heading(page)).toHaveText("sandbox is available");
  await scale(3);
  await expect(page.getByRole("status", { name: "Progress" })).toContainText("sandbox is scaling");
  await expect(page.getByRole("link", { name: "Open cluster" })).toHaveCount(0);
  await expect(names(page, "Machines")).toHaveCount(4);
  await expect(heading(page)).toHaveText("sandbox is available", { timeout: 30_000 });
  await expect(page.getByRole("link", { name: "Open cluster" })).toBeVisible();
});

test("many machines are paged and searched", async ({ page }) => {
  const machines = Array.from({ length: 60 }, (_, index) => ({
    apiVersion: "cluster.x-k8s.io/v1beta2",
    kind: "Machine",
    metadata: { name: `crowd-${10 + index}`, labels: { "cluster.x-k8s.io/cluster-name": "crowd" } },
    spec: {
      clusterName: "crowd",
      bootstrap: { dataSecretName: "crowd" },
      infrastructureRef: { apiGroup: "infrastructure.cluster.x-k8s.io", kind: "DockerMachine", name: "crowd" },
    },
  }));
  await withObjects([...machines, pausedCluster("crowd")], async () => {
    await visit(page, "s/fra-prod?q=crowd");
    await clusterRow(page, "fra-prod/proj-demo/crowd").getByRole("link").click();
    await expect(page.getByText("1–50 of 60 machines")).toBeVisible();
    await page.getByRole("link", { name: "Next" }).click();
    await expect(names(page, "Machines")).toHaveCount(10);
    await page.getByRole("searchbox", { name: "Search machines" }).fill("crowd-42");
    await expect(names(page, "Machines")).toHaveText(["crowd-42"]);
  });
});
