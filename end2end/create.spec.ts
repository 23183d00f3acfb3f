import { mkdtemp, readFile, writeFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import {
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  hydrated,
  kubectl,
  site,
  test,
  visit,
} from "./support/index.ts";
import {
  begin,
  button,
  choice,
  expectError,
  expectStep,
  group,
  manifest,
  openStep,
  review,
  stepLink,
  text,
  toggle,
} from "./support/wizard.ts";

// Other specs count the fleet.
test.afterAll(async () => {
  const remove = ["delete", "cluster", "-n", "proj-demo", "--ignore-not-found", "wizard-first", "wizard-scaled"];
  await Promise.all([
    kubectl("fra-prod", remove),
    kubectl("ams-legacy", ["delete", "cluster", "-n", "proj-finance", "--ignore-not-found", "wizard-legacy"]),
  ]);
});

async function createAndWatch(page: Page, name: string): Promise<void> {
  await button(page, "Create cluster").click();
  await expect(page).toHaveURL(new RegExp(`/${name}/timeline$`));
  await page.reload();
  await expect(page.getByRole("heading", { name: `${name} is available` })).toBeVisible({ timeout: 40_000 });
}

test("a name and the Enter key are enough for a cluster on v1beta2", async ({ page }) => {
  await visit(page, "s/fra-prod");
  await page.getByRole("main").getByRole("link", { name: "Create cluster" }).click();
  await expect(page.getByRole("link", { name: "talos-kubevirt" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("searchbox", { name: "Search classes" }).fill("talos");
  await page.keyboard.press("Enter");
  await expect(text(page, "Name")).toBeFocused();
  await page.keyboard.type("wizard-first");
  await expect(choice(page, "Kubernetes version").locator("option:checked")).toHaveText("v1.36.2");
  await expectAccessible(page);

  for (const step of ["Control plane", "Workers", "Network", "Add-ons", "Variables", "Review"]) {
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { level: 2, name: step })).toBeFocused();
    if (step === "Review") await expect(manifest(page)).toContainText("cluster.x-k8s.io/v1beta2");
    await expectAccessible(page);
  }
  await createAndWatch(page, "wizard-first");

  await visit(page, "s/fra-prod/create?class=talos-kubevirt&classNamespace=proj-demo&step=basics");
  await expect(text(page, "Name")).toHaveValue("");
});

test("creates a cluster on v1beta1 outside its class's namespace, on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await visit(page, "s/ams-legacy/create");
  await expectNoSidewaysScroll(page);
  await page.getByRole("link", { name: "vsphere-standard" }).click();
  await text(page, "Name").fill("wizard-legacy");
  await choice(page, "Namespace").selectOption({ label: "proj-finance" });
  await button(page, "Next").click();
  await expectError(choice(page, "Region"), /required/);
  await expect(choice(page, "Region")).toBeFocused();
  await expectAccessible(page);
  await choice(page, "Region").selectOption({ label: "south" });

  for (const step of ["Control plane", "Workers", "Network", "Variables", "Review"]) {
    await button(page, "Next").click();
    await expectStep(page, step);
    if (step === "Review") await expect(manifest(page)).toContainText("cluster.x-k8s.io/v1beta1");
    await expectNoSidewaysScroll(page);
    await expectAccessible(page);
  }
  await createAndWatch(page, "wizard-legacy");
  await expect(page).toHaveURL(/\/proj-finance\/wizard-legacy\//);
});

test("sends exactly what was set, and offers the manifest as a file", async ({ page }) => {
  await begin(page, "wizard-exact");
  await button(page, "Add to Labels").click();
  await page.keyboard.type("example.com/code");
  await text(page, "Labels 1 value").fill("007");
  await openStep(page, "Control plane");
  await choice(page, "Preset").selectOption({ label: "u1.medium: 4 CPUs, 16 GiB" });
  await button(page, "Use defaults for API audit log").click();
  await openStep(page, "Workers");
  await text(page, "Replicas").fill("0");
  await text(page, "Disk (GiB)").fill("50");
  await choice(page, "Failure domain").fill("zone-a");
  await openStep(page, "Network");
  await toggle(page, "Use an HTTP proxy").check();
  await text(page, "URL").fill("http://proxy.example.com");
  await toggle(page, "Use an HTTP proxy").uncheck();
  await expect(group(page, "Proxy settings")).toBeHidden();
  await toggle(group(page, "Load balancers"), "Enabled").check();
  await openStep(page, "Add-ons");
  await toggle(page, "Monitoring").uncheck();

  expect(await review(page)).toEqual({
    name: "wizard-exact",
    namespace: "proj-demo",
    clusterClass: "talos-kubevirt",
    kubernetesVersion: "v1.36.2",
    labels: { "example.com/code": "007" },
    controlPlaneReplicas: 3,
    controlPlaneVmSize: { numCPUs: 4, memoryMiB: 16384 },
    workerGroups: [
      { name: "md-0", class: "default-worker", replicas: 0, vmSize: { diskGiB: 50 }, failureDomains: ["zone-a"] },
    ],
    podsCidr: "10.244.0.0/16",
    servicesCidr: "10.96.0.0/12",
    tenantLB: { enabled: true },
    addons: { cniCilium: true, flows: true, logs: true, platformAddons: true },
    variables: { audit: {}, proxyEnabled: false },
  });

  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download manifest" }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("wizard-exact.yaml");
  const file = await readFile(await download.path(), "utf8");
  expect(file).toContain("name: wizard-exact");
  expect(file).toBe(await manifest(page).textContent());

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy manifest").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(file);
});

test("refuses what Cluster API would let through, at the field and without asking", async ({ page }) => {
  const posts: string[] = [];
  page.on("request", (request) => request.url().includes("/capi/") && posts.push(request.url()));
  await begin(page, "wizard-refused");
  const cases = [
    ["Basics", "Name", "Not_valid", /lower-case/],
    ["Control plane", "Replicas", "three", /whole number/],
    ["Control plane", "Replicas", "2", /Use an odd number/],
    ["Workers", "Replicas", "-1", /0 or more/],
    ["Network", "Service CIDR", "10.244.8.0/24", /overlaps the pod range/],
  ] as const;
  for (const [step, label, typed, message] of cases) {
    await openStep(page, step);
    const field = text(page, label);
    await field.fill(typed);
    await button(page, "Next").click();
    await expectError(field, message);
    await expect(field).toBeFocused();
    await expect(field).toHaveValue(typed);
    await expect(stepLink(page, step)).toContainText("has errors");
  }

  await openStep(page, "Review");
  await expect(page.getByRole("list", { name: "Errors" }).getByRole("link")).toHaveCount(4);
  await expect(button(page, "Create cluster")).toBeDisabled();
  await expectAccessible(page);
  expect(posts).toEqual([]);
});

test("the supervisor's errors land on their fields", async ({ page, expectStatus }) => {
  expectStatus(409, 422);
  await begin(page, "wizard-admission", "aws-standard");
  await openStep(page, "Workers");
  await button(page, "Variable overrides").click();
  await choice(page, "Variable to override").selectOption({ label: "SSH public key" });
  await button(page, "Override").click();
  await text(page, "SSH public key").fill("not a key");
  await openStep(page, "Review");
  await page.getByRole("link", { name: "Workers: workerGroups[0].overrides.sshKey" }).click();
  await expectError(text(page, "SSH public key"), /should match/);
  await expect(text(page, "SSH public key")).toBeFocused();
  await button(page, "Remove SSH public key").click();

  await openStep(page, "Basics");
  await text(page, "Name").fill("shop");
  await button(page, "Skip to review").click();
  await expect(stepLink(page, "Basics")).toContainText("has errors");
  await page.getByRole("link", { name: "Basics: name" }).click();
  await expectError(text(page, "Name"), /already|taken/);
  await expect(text(page, "Name")).toHaveValue("shop");
});

test("autoscaling, pools and overrides reach the stored Cluster, once", async ({ page }) => {
  await begin(page, "wizard-scaled", "aws-standard");
  await choice(page, "Kubernetes version").fill("v1.29.7+rke2r1");
  await openStep(page, "Workers");
  const first = group(page, "Worker group 1");
  await toggle(first, "Autoscale").check();
  await text(first, "Minimum").fill("1");
  await text(first, "Maximum").fill("");
  await button(page, "Next").click();
  await expectError(text(first, "Maximum"), /both bounds/);
  await text(first, "Maximum").fill("4");
  await button(first, "Variable overrides").click();
  await choice(first, "Variable to override").selectOption({ label: "Instance type" });
  await button(first, "Override").click();
  await choice(first, "Instance type").selectOption({ label: "c7i.2xlarge" });
  await button(page, "Add worker pool").click();
  await button(page, "Add worker pool").click();
  await button(page, "Remove Worker pool 1").click();
  await choice(group(page, "Worker pool 1"), "Failure domains").fill("a, b");
  await review(page);

  const creations: string[] = [];
  page.on("request", (request) => request.url().endsWith("/capi/clusters") && creations.push(request.url()));
  // As the second half of a double click on Next would arrive.
  await button(page, "Create cluster").dispatchEvent("click", { detail: 2 });
  await expect(button(page, "Create cluster")).not.toHaveAttribute("aria-busy");
  expect(creations).toEqual([]);
  await button(page, "Create cluster").evaluate((create: HTMLElement) => [create.click(), create.click()]);
  await expect(page).toHaveURL(/\/timeline$/);
  expect(creations).toHaveLength(1);

  const stored = await kubectl("fra-prod", ["get", "cluster", "wizard-scaled", "-n", "proj-demo", "-o", "json"]);
  const { topology } = (JSON.parse(stored) as { spec: { topology: { version: string; workers: object } } }).spec;
  const bound = "cluster.x-k8s.io/cluster-api-autoscaler-node-group";
  expect(topology.version).toBe("v1.29.7+rke2r1");
  expect(topology.workers).toEqual({
    machineDeployments: [
      {
        name: "md-0",
        class: "default-worker",
        metadata: { annotations: { [`${bound}-min-size`]: "1", [`${bound}-max-size`]: "4" } },
        variables: { overrides: [{ name: "instanceType", value: "c7i.2xlarge" }] },
      },
    ],
    machinePools: [{ name: "mp-1", class: "spot-pool", replicas: 2, failureDomains: ["a", "b"] }],
  });
});

test("a draft survives Back and a reload, without its credentials", async ({ page }) => {
  const password = "marker-of-a-password";
  await begin(page, "wizard-draft");
  await openStep(page, "Variables");
  const field = page.getByLabel("Mirror password", { exact: true });
  await field.fill(password);
  await expect(field).toHaveAttribute("type", "password");
  await review(page);
  await expect(page.getByRole("main")).not.toContainText(password);
  await page.goBack();
  await expect(field).toHaveValue(password);
  const stored = await page.evaluate(() => JSON.stringify(Object.entries(sessionStorage)));
  expect(stored).toContain("wizard-draft");
  expect(stored).not.toContain(password);

  await page.reload();
  await hydrated(page);
  await expect(field).toHaveValue("");
  await button(page, "Next").click();
  await expectError(field, /enter this again/);
  await page.goBack();
  await expect(text(page, "Name")).toHaveValue("wizard-draft");
  await page.getByRole("link", { name: "Fleet", exact: true }).last().click();
  await expect(text(page, "Name")).toBeHidden();
  await page.goBack();
  await expect(text(page, "Name")).toHaveValue("wizard-draft");

  await button(page, "Discard draft").click();
  await expectAccessible(page);
  await button(page.getByRole("dialog"), "Discard").click();
  await page.getByRole("link", { name: "talos-kubevirt" }).click();
  await expect(text(page, "Name")).toHaveValue("");
});

test("a dry run that gets no answer can be repeated", async ({ page, expectStatus }) => {
  expectStatus("net::ERR_FAILED");
  await begin(page, "wizard-offline");
  await page.route("**/cluster-previews", (route) => route.abort(), { times: 1 });
  await openStep(page, "Review");
  await expect(page.getByText("Capstan did not answer.")).toBeVisible();
  await expect(button(page, "Create cluster")).toBeDisabled();
  await button(page, "Check again").click();
  await expect(button(page, "Create cluster")).toBeEnabled();
});

test("a hosted control plane gets no replica count", async ({ page }) => {
  await begin(page, "wizard-hosted", "kamaji-kubevirt");
  expect(await review(page)).not.toHaveProperty("controlPlaneReplicas");
});

test("says why there is no class to choose", async ({ page }) => {
  await visit(page, "s/fra-prod/create");
  await button(page, "Next").click();
  await expect(page.getByRole("alert")).toHaveText("Choose a class.");
  await page.getByRole("searchbox", { name: "Search classes" }).fill("no-such-class");
  await expect(page.getByRole("heading", { name: "No class matches" })).toBeVisible();

  await visit(page, "s/fra-prod/create?class=gone&classNamespace=proj-demo&step=workers");
  await expectStep(page, "Class");
  await expect(page.getByText("This class cannot be used.")).toBeVisible();

  const answer = await page.request.get("api/supervisors");
  const { items } = (await answer.json()) as { items: { name: string; state: string }[] };
  await visit(page, `s/${items.find(({ state }) => state === "unreachable")?.name}/create`);
  await expect(page.getByRole("heading", { name: "The supervisor is unreachable" })).toBeVisible();
  expect((await page.request.get("s/nowhere/create")).status()).toBe(404);
});

test("works with what a half-permitted credential may list", async ({ page, otherConsole }) => {
  const kinds = "clusters.cluster.x-k8s.io,clusterclasses.cluster.x-k8s.io";
  await kubectl("fra-prod", ["create", "clusterrole", "wizard-half", "--verb=get,list,watch", `--resource=${kinds}`]);
  const binding = ["--clusterrole=wizard-half", "--user=half"];
  await kubectl("fra-prod", ["create", "clusterrolebinding", "wizard-half", ...binding]);
  const admin = await kubectl("fra-prod", ["config", "view", "--raw", "-o", "json"]);
  const config = JSON.parse(admin) as { users: [{ user: { as?: string } }] };
  const folder = await mkdtemp(`${site().kubeconfigsDir}-limited-`);
  for (const user of ["half", "nobody"]) {
    config.users[0].user.as = user;
    await writeFile(`${folder}/${user}.json`, JSON.stringify(config));
  }
  const { url } = await otherConsole({ KUBECONFIGS_DIR: folder });

  await visit(page, `${url}s/nobody/create`);
  await expect(page.getByRole("heading", { name: "Not allowed" })).toBeVisible();
  await visit(page, `${url}s/half/create`);
  await page.getByRole("link", { name: "docker-dev" }).click();
  await choice(page, "Namespace").fill("proj-retail");
  await openStep(page, "Review");
  await expect(page.getByRole("main")).toContainText("in proj-retail");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("lists the classes and says that creating needs it", async ({ page }) => {
    await page.goto("s/fra-prod/create");
    await expect(page.getByText("Creating a cluster needs JavaScript.")).toBeVisible();
    await expect(page.getByRole("heading", { name: "talos-kubevirt" })).toBeVisible();
  });
});
