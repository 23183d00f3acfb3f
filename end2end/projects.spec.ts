import type { Page } from "@playwright/test";

import { names } from "./support/fleet.ts";
import { asAdmin, makeUser } from "./support/iam.ts";
import { expect, expectAccessible, expectNoSidewaysScroll, kubectl, site, test, visit } from "./support/index.ts";
import type { RunningConsole } from "./support/servers.ts";
import { button, choice, expectError, openStep, review, text } from "./support/wizard.ts";

const PROJECTS = "api/supervisors/fra-prod/projects";

// Projects are records of the console, so each test has its own. Only a cluster is left in the lab.
test.afterAll(() => kubectl("fra-prod", ["delete", "cluster", "-n", "proj-edge", "--ignore-not-found", "ledger"]));

async function ready(start: (settings: Record<string, string>) => Promise<RunningConsole>): Promise<RunningConsole> {
  const at = await start({ KUBECONFIGS_DIR: site().kubeconfigsDir });
  const list = (): Promise<{ items: { indexed: boolean }[] }> => asAdmin(at, "GET", "api/supervisors?q=fra-prod");
  await expect.poll(async () => (await list()).items[0].indexed, { timeout: 30_000 }).toBe(true);
  return at;
}

async function expectNoTrace(page: Page): Promise<void> {
  expect(await page.content()).not.toMatch(/proj-payments|proj-retail|ams-legacy/);
  await expect(page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Overview" })).toHaveCount(0);
}

test("an admin makes, opens, edits and deletes a project", async ({ page, otherConsole, expectStatus }) => {
  const at = await ready(otherConsole);
  await asAdmin(at, "POST", "api/iam/groups", { name: "edge-team" });
  await visit(page, `${at.url}settings/projects`);
  await button(page, "New project").click();
  await button(page, "Create project").click();
  await expectError(choice(page, "Supervisor"), /Choose a supervisor/);
  await choice(page, "Supervisor").selectOption("fra-prod");
  await text(page, "Namespace").fill("proj-edge");
  await expect(page.getByText("The project adopts it")).toBeVisible();
  await choice(page, "Groups").fill("edge-team");
  await page.keyboard.press("Enter");
  await text(page, "Pod range").fill("10.240.0.0/12");
  await text(page, "Service range").fill("10.250.0.0/16");
  expectStatus(422);
  await button(page, "Create project").click();
  await expectError(text(page, "Service range"), /overlaps the pod range/);
  await expectAccessible(page);
  await text(page, "Service range").fill("10.112.0.0/16");
  await button(page, "Create project").click();

  await page.getByRole("link", { name: "proj-edge", exact: true }).click();
  const details = page.getByRole("dialog", { name: "Project proj-edge" });
  await expect(details).toContainText("Blocks in use: 1 of 16. The next is 10.240.0.0/16.");
  await expect(details).toContainText("edge-team");
  await expectAccessible(page);
  await details.getByRole("link", { name: "2 clusters" }).click();
  await expect(names(page)).toHaveCount(2);

  await visit(page, `${at.url}settings/projects?project=fra-prod/proj-edge`);
  await details.getByRole("link", { name: "Create cluster" }).click();
  await page.getByRole("link", { name: "talos-kubevirt" }).click();
  await expect(choice(page, "Namespace").locator("option:checked")).toHaveText("proj-edge");
  await openStep(page, "Network");
  await expect(text(page, "Pod CIDR")).toHaveValue("10.240.0.0/16");
  await text(page, "Service CIDR").fill("10.112.9.0/24");
  await openStep(page, "Basics");
  await choice(page, "Namespace").selectOption("proj-data");
  await openStep(page, "Network");
  await expect(text(page, "Pod CIDR")).toHaveValue("10.244.0.0/16");
  await expect(text(page, "Service CIDR")).toHaveValue("10.112.9.0/24");

  await page.setViewportSize({ width: 390, height: 800 });
  await visit(page, `${at.url}settings/projects`);
  await expectNoSidewaysScroll(page);
  await page.getByRole("link", { name: "Edit proj-edge" }).click();
  await text(page, "Description").fill("Depots <b>and</b> kiosks");
  await text(page, "Pod range").fill("");
  await button(page, "Save").click();
  const row = page.getByRole("row", { name: /proj-edge/ });
  await expect(row).toContainText("Depots <b>and</b> kiosks");
  await expect(row).not.toContainText("10.240.0.0/12");
  await expectAccessible(page);
  await button(page, "Delete proj-edge").click();
  await expect(page.getByRole("dialog")).toContainText("The namespace and its clusters stay");
  await button(page, "Delete project").click();
  await expect(page.getByText("No projects yet")).toBeVisible();
});

test("a member creates a cluster in their project and is refused nothing", async ({ otherConsole, pageOf }) => {
  const at = await ready(otherConsole);
  const member = await makeUser(at, "mia", []);
  const ranges = { podRange: "10.128.0.0/12", serviceRange: "10.112.0.0/16" };
  await asAdmin(at, "POST", PROJECTS, { namespace: "proj-edge", users: ["mia"], ...ranges });
  await asAdmin(at, "POST", PROJECTS, { namespace: "proj-payments" });
  const page = await pageOf(member, at);
  await visit(page, "./");
  await expect(names(page)).toHaveCount(2);
  await expectNoTrace(page);

  await page.getByRole("main").getByRole("link", { name: "Create cluster" }).click();
  await page.getByRole("link", { name: "talos-kubevirt" }).click();
  await expect(choice(page, "Namespace").locator("option")).toHaveText(["proj-edge"]);
  await text(page, "Name").fill("ledger");
  await openStep(page, "Network");
  await expect(text(page, "Pod CIDR")).toHaveValue("10.128.0.0/16");
  await expectAccessible(page);
  await page.reload();
  await expect(text(page, "Service CIDR")).toHaveValue("10.112.0.0/20");
  expect(await review(page)).toMatchObject({ namespace: "proj-edge", podsCidr: "10.128.0.0/16" });
  await button(page, "Create cluster").click();
  await expect(page).toHaveURL(/proj-edge\/ledger\/timeline$/);
  await expectNoTrace(page);

  const crumbs = page.getByRole("navigation", { name: "Breadcrumbs" });
  await crumbs.getByRole("link", { name: "ledger" }).click();
  await expect(page.getByRole("main")).toContainText("10.128.0.0/16");
  await expectNoTrace(page);
  await crumbs.getByRole("link", { name: "fra-prod" }).click();
  await expect(names(page)).toHaveCount(3);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search clusters, supervisors and commands" }).fill("ledger");
  await expect(page.getByRole("listbox", { name: "Results" }).getByRole("option")).toHaveText([/proj-edge/]);

  await visit(page, "settings/projects");
  await expect(names(page, "Projects")).toHaveText(["proj-edge"]);
  await expect(page.getByRole("main").getByRole("button", { name: /New project|Delete/ })).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Edit proj-edge" })).toHaveCount(0);
  await page.getByRole("link", { name: "proj-edge", exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText("The next is 10.129.0.0/16.");
  await expectNoTrace(page);
  expect(await asAdmin(at, "GET", "api/audit?actor=mia&outcome=denied")).toEqual({ items: [], total: 0 });
});
