import { readFile } from "node:fs/promises";

import type { Locator, Page } from "@playwright/test";

import { clusterRow } from "./support/fleet.ts";
import { allow, asAdmin, makeUser } from "./support/iam.ts";
import { expect, expectAccessible, expectNoSidewaysScroll, kubeconfigOf, site, test, visit } from "./support/index.ts";

function row(page: Page, name: string): Locator {
  return page.getByRole("row").filter({ has: page.getByRole("rowheader", { name, exact: true }) });
}

/** A lab's kubeconfig, whose current context is now one that runs a program. */
async function withPluginContext(): Promise<string> {
  const text = await readFile(kubeconfigOf("ams-legacy"), "utf8");
  const field = (name: string): string | undefined =>
    new RegExp(`${name}: (?:>-\\s+)?"?([^\\s"]+)`).exec(text)?.[1];
  const extensions = [{ name: "capstan", extension: { label: "vmware", site: "Amsterdam" } }];
  const cluster = { server: field("server"), "certificate-authority-data": field("authority-data"), extensions };
  const users = [
    { name: "cloud", user: { exec: { command: "true" } } },
    { name: "robot", user: { token: field("token") } },
  ];
  const contexts = users.map(({ name }) => ({ name, context: { cluster: "ams", user: name } }));
  return JSON.stringify({ "current-context": "cloud", contexts, users, clusters: [{ name: "ams", cluster }] }, null, 2);
}

test("a supervisor is registered from a UTF-16 file, changed, disabled and deleted", async ({ page, otherConsole }) => {
  const running = await otherConsole({});
  await asAdmin(running, "POST", "api/sites", { name: "Amsterdam" });
  await visit(page, running.url);
  await page.getByRole("link", { name: "Register a supervisor" }).click();
  const panel = page.getByRole("dialog", { name: "Register supervisor" });
  const chooser = page.waitForEvent("filechooser");
  await panel.getByRole("button", { name: "Choose a file" }).click();
  const buffer = Buffer.from(`\ufeff${await withPluginContext()}`.replaceAll("\n", "\r\n"), "utf16le");
  await (await chooser).setFiles({ name: "config", mimeType: "text/plain", buffer });
  await expect(panel.getByRole("textbox", { name: "Kubeconfig" })).toHaveAccessibleDescription(/user\.exec is refused/);
  await expect(panel.getByRole("group", { name: "Commands" })).toContainText("kind: ServiceAccount");
  await expect(panel.getByRole("button", { name: "Copy commands" })).toBeVisible();
  await expectAccessible(page);

  await panel.getByRole("combobox", { name: "Context" }).selectOption({ label: "robot" });
  await panel.getByRole("button", { name: "Check connection" }).click();
  await expect(panel.getByRole("status")).toContainText(/Kubernetes v1\..*Cluster API v1beta1.*every right/);
  await expect(panel.getByRole("combobox", { name: "Label" })).toHaveValue("vmware");
  await expect(panel.getByRole("switch", { name: "Platform tabs" })).not.toBeChecked();
  await panel.getByRole("textbox", { name: "Name" }).fill("ams");
  await panel.getByRole("button", { name: "Register", exact: true }).click();
  await expect(row(page, "ams")).toContainText(/Ready.*vmware.*Amsterdam.*Upload/);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Edit ams" }).click();
  await page.getByRole("combobox", { name: "Label" }).fill("");
  await page.getByRole("combobox", { name: "Site" }).selectOption({ label: "No site" });
  await page.getByRole("button", { name: "Save" }).click();
  await expect(row(page, "ams")).not.toContainText(/vmware|Amsterdam/);

  await page.getByRole("link", { name: "Replace credential ams" }).click();
  await page.getByRole("textbox", { name: "Kubeconfig" }).fill(await readFile(kubeconfigOf("sin-edge"), "utf8"));
  await page.getByRole("button", { name: "Replace", exact: true }).click();
  await expect(row(page, "ams")).toContainText(/Unreachable.*cannot be reached/);
  await page.getByRole("link", { name: "Check ams" }).click();
  await expect(page.getByRole("status", { name: "Result of the check" })).toContainText("Not connected");
  await page.keyboard.press("Escape");

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download ams" }).click();
  expect((await download).suggestedFilename()).toBe("ams.yaml");

  const sidebar = page.getByRole("navigation", { name: "Main" });
  await page.getByRole("button", { name: "Disable ams" }).click();
  await page.getByRole("button", { name: "Disable supervisor" }).click();
  await expect(row(page, "ams")).toContainText("Disabled");
  await expect(sidebar.getByRole("link", { name: /^ams/ })).toHaveCount(0);
  await page.getByRole("button", { name: "Enable ams" }).click();
  await expect(row(page, "ams")).toContainText("Unreachable");

  await page.getByRole("button", { name: "Delete ams" }).click();
  await expect(page.getByRole("dialog", { name: "Delete kubeconfig ams?" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Delete kubeconfig" }).click();
  await expect(page.getByRole("heading", { name: "No kubeconfigs yet" })).toBeVisible();
});

test("a pasted kubeconfig survives refusals, and brings its clusters", async ({ page, otherConsole, expectStatus }) => {
  expectStatus(409, 422);
  const { url } = await otherConsole({});
  await page.setViewportSize({ width: 390, height: 800 });
  await visit(page, `${url}settings/kubeconfigs`);
  await page.getByRole("button", { name: "Register supervisor" }).click();
  const [text, name] = [page.getByRole("textbox", { name: "Kubeconfig" }), page.getByRole("textbox", { name: "Name" })];
  const register = page.getByRole("button", { name: "Register", exact: true });
  await register.click();
  await expect(text).toHaveAccessibleDescription(/Paste a kubeconfig/);
  await text.fill(await readFile(kubeconfigOf("ams-legacy"), "utf8"));
  await name.fill("__default__");
  await register.click();
  await expect(name).toHaveAccessibleDescription(/This name is taken/);
  await name.fill("pasted");
  await register.click();
  await expect(row(page, "pasted")).toContainText("Ready");
  await expectNoSidewaysScroll(page);
  await visit(page, url);
  await expect(clusterRow(page, "pasted/proj-finance/erp")).toBeVisible();
});

test("a site is created, edited, picked for a file, and deleted only once it is free", async ({ page, otherConsole }) => {
  const running = await otherConsole({ KUBECONFIG_PATH: kubeconfigOf("sin-edge") });
  await visit(page, `${running.url}settings/sites`);
  await page.getByRole("link", { name: "Create site" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("São Paulo");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Create site" }).click();
  await page.getByRole("link", { name: "Edit São Paulo" }).click();
  await page.getByRole("textbox", { name: "Description" }).fill("Hall 2");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(row(page, "São Paulo")).toContainText("Hall 2");

  await visit(page, `${running.url}settings/kubeconfigs?edit=__default__`);
  await page.getByRole("combobox", { name: "Site" }).selectOption({ label: "São Paulo" });
  await page.getByRole("button", { name: "Save" }).click();
  await expect(row(page, "Default")).toContainText(/São Paulo.*File/);
  await expect(row(page, "Default").getByRole("button")).toHaveCount(0);

  await page.getByRole("link", { name: "Sites", exact: true }).click();
  const remove = page.getByRole("button", { name: "Delete São Paulo" });
  await expect(remove).toHaveAccessibleDescription(/another site first/);
  await expectAccessible(page);
  await asAdmin(running, "PUT", "api/kubeconfigs/__default__", { site: "" });
  await remove.click();
  await page.getByRole("button", { name: "Delete site" }).click();
  await expect(page.getByRole("heading", { name: "No sites yet" })).toBeVisible();
});

test("someone who may only list one kubeconfig is offered nothing", async ({ pageOf }) => {
  const grant = allow(["kubeconfig:List"], "krn:capstan:kubeconfig:fra-*");
  const page = await pageOf(await makeUser(site(), "kubeconfig-reader", [grant]));
  await visit(page, "settings/kubeconfigs");
  await expect(page.getByRole("rowheader")).toHaveText(["fra-prod"]);
  await expect(row(page, "fra-prod").locator("a, button")).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Register supervisor" })).toHaveCount(0);
});

test("someone who may upload but not check types the context", async ({ otherConsole, pageOf }) => {
  const running = await otherConsole({});
  const page = await pageOf(await makeUser(running, "uploader", [allow(["kubeconfig:List", "kubeconfig:Upload", "kubeconfig:Replace"])]), running);
  await visit(page, "settings/kubeconfigs?new=supervisor");
  await expect(page.getByRole("button", { name: "Check connection" })).toHaveCount(0);
  await page.getByRole("textbox", { name: "Kubeconfig" }).fill(await withPluginContext());
  await page.getByRole("textbox", { name: "Context" }).fill("robot");
  await page.getByRole("textbox", { name: "Name" }).fill("typed");
  await page.getByRole("button", { name: "Register", exact: true }).click();
  await expect(row(page, "typed")).toContainText(/Ready.*vmware/);
});
