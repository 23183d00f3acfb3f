import type { Page } from "@playwright/test";

import { expect, expectAccessible, expectNoSidewaysScroll, hydrated, kubectl, test, visit } from "./support/index.ts";
import {
  applyClass,
  begin,
  button,
  choice,
  expectError,
  group,
  manifest,
  openStep,
  review,
  TEST_LABEL,
  text,
  toggle,
} from "./support/wizard.ts";

const annotated = (annotations: Record<string, string>): object => ({
  "x-metadata": {
    annotations: Object.fromEntries(Object.entries(annotations).map(([k, v]) => [`turtles-capi.cattle.io/${k}`, v])),
  },
});

const SHAPES = {
  code: { type: "string" },
  suffix: { type: "string", default: "-x" },
  untouched: { type: "integer", default: 7 },
  count: { type: "integer" },
  ratio: { type: "number" },
  debug: { type: "boolean" },
  level: { type: "integer", enum: [1, 2] },
  surge: { "x-kubernetes-int-or-string": true },
  extra: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  ports: { type: "array", items: { type: "integer" } },
  quotas: { type: "object", additionalProperties: { type: "object", properties: { pods: { type: "integer" } } } },
  backup: {
    type: "object",
    properties: {
      enabled: { type: "boolean", default: false },
      bucket: { type: "string", pattern: "^s3:", ...annotated({ label: "Where to", "toggled-by": "enabled" }) },
    },
    ...annotated({ section: "Storage", docs: "https://example.com/backup" }),
  },
  controlPlaneVmSize: { type: "object", properties: { numCPUs: { type: "integer" }, hugePages: { type: "boolean" } } },
};

test.describe("a class with every shape of schema", () => {
  test.beforeAll(() => applyClass("shapes", SHAPES));
  test.afterAll(() => kubectl("fra-prod", ["delete", "clusterclass", "-A", "-l", TEST_LABEL]));

  test("values keep their types, and unset differs from empty", async ({ page }) => {
    await begin(page, "wizard-shapes", "shapes");
    await openStep(page, "Control plane");
    await text(page, "CPUs").fill("2");
    await choice(page, "Huge pages").selectOption({ label: "true" });
    await openStep(page, "Variables");
    await text(page, "Code").fill("007");
    await button(page, "Send empty Suffix").click();
    await text(page, "Untouched").fill("8");
    await button(page, "Reset Untouched").click();
    await text(page, "Count").fill("0");
    await text(page, "Ratio").pressSequentially("1.05");
    await choice(page, "Debug").selectOption({ label: "false" });
    await choice(page, "Level").selectOption({ label: "2" });
    await text(page, "Surge").fill("25%");
    await text(page, "Extra").fill('{"a": [1');
    for (const port of ["80", "81", "443"]) {
      await button(page, "Add to Ports").click();
      await group(page, "Ports").getByRole("textbox").last().fill(port);
    }
    await button(page, "Remove Ports 2").click();
    for (const [index, pods] of ["10", "20"].entries()) {
      await button(page, "Add to Quotas").click();
      await text(page, `Quotas ${index + 1} key`).pressSequentially("team");
      await text(group(page, `Quotas ${index + 1} value`), "Pods").fill(pods);
    }
    await button(page, "Next").click();
    await expectError(text(page, "Extra"), /not valid JSON/);
    await expectError(text(page, "Quotas 2 key"), /used twice/);
    await expectAccessible(page);
    await text(page, "Extra").fill('{"a": [1, "1"]}');
    await text(page, "Quotas 2 key").fill("other");

    const spec = await review(page);
    expect(spec.controlPlaneVmSize).toEqual({ numCPUs: 2 });
    expect(spec.variables).toEqual({
      controlPlaneVmSize: { hugePages: true },
      code: "007",
      suffix: "",
      count: 0,
      ratio: 1.05,
      debug: false,
      level: 2,
      surge: "25%",
      extra: { a: [1, "1"] },
      ports: [80, 443],
      quotas: { team: { pods: 10 }, other: { pods: 20 } },
    });
  });

  test("annotations shape the form, and an error unfolds what hides it", async ({ page, expectStatus }) => {
    expectStatus(422);
    await begin(page, "wizard-folded", "shapes");
    await openStep(page, "Variables");
    const storage = group(page, "Storage");
    await expect(storage.getByRole("link")).toHaveAttribute("href", "https://example.com/backup");
    await expect(text(storage, "Where to")).toBeHidden();
    await toggle(storage, "Enabled").check();
    await text(storage, "Where to").fill("elsewhere");
    await openStep(page, "Review");
    await page.getByRole("link", { name: "variables.backup.bucket" }).click();
    await expectError(text(storage, "Where to"), /should match/);

    await text(storage, "Where to").fill("");
    await button(page, "Add to Ports").click();
    await button(page, "Add to Quotas").click();
    await text(page, "Quotas 1 key").fill("team");
    await text(page, "Pods").fill("many");
    await button(page, "Quotas 1 value").click();
    await expect(text(page, "Pods")).toBeHidden();
    await button(page, "Next").click();
    await expectError(text(page, "Pods"), /whole number/);
    await expectError(text(page, "Ports 1"), /Fill this in/);
  });

  test("markup in a value stays text, and line breaks are kept", async ({ page }) => {
    const value = 'a: 1\n</textarea><script>document.title = "ran"</script>\n';
    await begin(page, "wizard-markup", "shapes");
    await openStep(page, "Variables");
    await text(page, "Code").fill(value);
    await page.reload();
    await hydrated(page);
    await expect(text(page, "Code")).toHaveValue(value);
    expect((await review(page)).variables).toEqual({ code: value });
    await expect(manifest(page)).toContainText("</textarea><script>");
    await expect(page.getByRole("main").locator("script")).toHaveCount(0);
  });

  test("a change of the class waits until the step is left", async ({ page }) => {
    await begin(page, "wizard-live", "shapes");
    await openStep(page, "Variables");
    await text(page, "Code").pressSequentially("be");
    await kubectl("fra-prod", ["delete", "clusterclass", "shapes", "-n", "proj-demo"]);
    await expect(page.getByText("This class cannot be used.")).toBeVisible();
    await page.keyboard.type("fo");
    await applyClass("shapes", { ...SHAPES, added: { type: "string" } });
    await expect(page.getByText("This class cannot be used.")).toBeHidden();
    await page.keyboard.type("re");
    await expect(text(page, "Code")).toHaveValue("before");

    await openStep(page, "Basics");
    await openStep(page, "Variables");
    await expect(text(page, "Added")).toBeVisible();
  });

  test("a class that is not ready is disabled, and says why", async ({ page }) => {
    await visit(page, "s/fra-prod/create");
    const card = page.getByRole("link", { name: "shapes" });
    await expect(card).toBeEnabled();
    const failure = { status: "False", reason: "VariableDiscoveryFailed", message: "The extension is down" };
    const conditions = [{ type: "VariablesReady", lastTransitionTime: "2026-01-01T00:00:00Z", ...failure }];
    const patch = ["--subresource=status", "--type=merge", "-p", JSON.stringify({ status: { conditions } })];
    await kubectl("fra-prod", ["patch", "clusterclass", "shapes", "-n", "proj-demo", ...patch]);
    await expect(card).toBeDisabled();
    await expect(card).toContainText(failure.message);
    await expectAccessible(page);
  });
});

test.describe("classes that others wrote", () => {
  test.beforeAll(async () => {
    const found = await kubectl("fra-prod", ["get", "namespace", "upstream", "--ignore-not-found"]);
    test.skip(found === "", "The upstream classes come from a folder named shared beside the checkout.");
  });

  async function openVariables(page: Page, supervisor: string, className: string): Promise<void> {
    await visit(page, `s/${supervisor}/create?class=${className}&classNamespace=upstream&step=basics`);
    await text(page, "Name").fill("wizard-upstream");
    await openStep(page, "Variables");
    await expect(page.getByRole("main")).not.toContainText("JSON");
  }

  test("Docker: nested defaults apply once their object is sent", async ({ page }) => {
    await openVariables(page, "fra-prod", "quick-start");
    await expect(text(page, "Enforce")).toHaveAttribute("placeholder", "baseline");
    await button(page, "Use defaults for Pod security standard").click();
    expect((await review(page)).variables).toEqual({ podSecurityStandard: {} });
    await expect(manifest(page)).toContainText("enforce: baseline");
  });

  test("AWS: an object's required fields count once it is begun", async ({ page }) => {
    await openVariables(page, "ams-legacy", "multi-tenancy");
    await text(page, "Kind").fill("AWSClusterRoleIdentity");
    await button(page, "Next").click();
    await expectError(text(page, "Name"), /required/);
    await text(page, "Name").fill("tenant");
    expect((await review(page)).variables).toEqual({ identityRef: { kind: "AWSClusterRoleIdentity", name: "tenant" } });
  });

  test("AKS: enums, pools only, and a managed control plane", async ({ page }) => {
    await openVariables(page, "fra-prod", "azure-aks-example");
    await choice(page, "Location").selectOption({ label: "westeurope" });
    await text(page, "Resource group").fill("fleet");
    const spec = await review(page);
    expect(spec).toMatchObject({ workerGroups: [], workerPools: [{ name: "mp-0" }] });
    expect(spec.variables).toEqual({ location: "westeurope", resourceGroup: "fleet" });
    expect(spec).not.toHaveProperty("controlPlaneReplicas");
  });

  test("vSphere: required variables and a whole manifest", async ({ page }) => {
    await openVariables(page, "fra-prod", "vsphere");
    await text(page, "Control plane IP addr").fill("192.0.2.10");
    await text(page, "Control plane port").fill("6443");
    await text(page, "Kube vip pod manifest").pressSequentially("kind: Pod\nspec: {}\n");
    await text(page, "URL").fill("vcenter.example.com");
    await text(page, "Creds secret name").fill("vcenter");
    expect((await review(page)).variables).toEqual({
      controlPlaneIpAddr: "192.0.2.10",
      controlPlanePort: 6443,
      kubeVipPodManifest: "kind: Pod\nspec: {}\n",
      infraServer: { url: "vcenter.example.com" },
      credsSecretName: "vcenter",
    });
  });

  test("Proxmox: a value nine levels down", async ({ page }) => {
    await openVariables(page, "fra-prod", "proxmox-clusterclass-v0.2.1");
    await text(page, "Host").fill("192.0.2.10");
    await expect(group(page, "Machine spec")).toHaveAccessibleDescription(/Need exactly 3 items/);
    const types = ["controlPlane", "worker", "loadBalancer"];
    for (const [index, type] of types.entries()) {
      await button(page, "Add to Machine spec").click();
      const machine = group(page, `Machine spec ${index + 1}`);
      await text(machine, "Machine type").fill(type);
      await text(machine, "Source node").fill("pve1");
      await text(machine, "Template ID").fill("100");
      if (index > 0) await button(machine, "Send empty for Network").click();
    }
    const first = group(page, "Machine spec 1");
    await expect(button(first, "Disks")).toHaveAttribute("aria-expanded", "false");
    await button(first, "Add to Network devices").click();
    await button(first, "Add to Routes").click();
    await text(group(first, "Routes 1"), "Metric").fill("0");
    await page.setViewportSize({ width: 390, height: 844 });
    await expectNoSidewaysScroll(page);
    await expectAccessible(page);

    const deep = { networkDevices: [{ routes: [{ metric: 0 }] }] };
    const machineSpec = types.map((machineType, index) => ({
      machineType,
      sourceNode: "pve1",
      templateID: 100,
      network: index === 0 ? deep : {},
    }));
    const variables = { controlPlaneEndpoint: { host: "192.0.2.10" }, cloneSpec: { machineSpec } };
    expect((await review(page)).variables).toEqual(variables);
  });
});
