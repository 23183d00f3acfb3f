// A platform team hands Capstan to a product team, from an empty console to that team's first cluster.

import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { clusterRow, heading, names } from "./support/fleet.ts";
import { asAdmin } from "./support/iam.ts";
import { expect, hydrated, kubeconfigOf, kubectl, visit } from "./support/index.ts";
import { signOn, test } from "./support/oidc.ts";
import { button, choice, review, text } from "./support/wizard.ts";

const OURS = "proj-storefront";
const THEIRS = "proj-retail";
/** The other project, and clusters of it and of the namespace that holds the classes. */
const TRACES = /proj-retail|shop-staging|checkout|workshop|proj-demo\/shop/;

// The lab has no controller that empties a namespace and lets it go.
test.afterAll(async () => {
  const found = await kubectl("fra-prod", ["get", "namespace", OURS, "--ignore-not-found", "-o", "name"]);
  if (!found) return;
  await kubectl("fra-prod", ["delete", "cluster", "--all", "-n", OURS]);
  await kubectl("fra-prod", ["delete", "namespace", OURS, "--wait=false"]);
  const finalized = { apiVersion: "v1", kind: "Namespace", metadata: { name: OURS }, spec: { finalizers: [] } };
  await kubectl("fra-prod", ["replace", "--raw", `/api/v1/namespaces/${OURS}/finalize`, "-f", "-"], finalized);
  await kubectl("fra-prod", ["wait", "--for=delete", "namespace", OURS]);
});

/** The whole document, with the answers that it was rendered from. */
async function expectNoTrace(page: Page): Promise<void> {
  expect(await page.content()).not.toMatch(TRACES);
}

test("a member signs in, creates a cluster, and finds no trace of another project's of the same name", async ({
  page,
  context,
  identityProvider,
  otherConsole,
  expectStatus,
}) => {
  test.setTimeout(120_000);
  const provider = await identityProvider();
  const at = await otherConsole(provider.settings);
  provider.serve(at.url);
  provider.groups.set("dev", ["storefront"]);
  await asAdmin(at, "POST", "api/iam/groups", { name: "storefront" });

  await test.step("the admin registers a supervisor", async () => {
    await visit(page, `${at.url}settings/kubeconfigs`);
    await button(page, "Register supervisor").click();
    await text(page, "Kubeconfig").fill(await readFile(kubeconfigOf("fra-prod"), "utf8"));
    await expect(page.getByText("Connects to")).toBeVisible();
    await text(page, "Name").fill("fra");
    await button(page, "Register").click();
    await expect(page.getByRole("row", { name: /^fra\b/ })).toContainText("Ready");
  });

  await test.step("the admin makes a project", async () => {
    await page.getByRole("link", { name: "Projects", exact: true }).click();
    await button(page, "New project").click();
    await choice(page, "Supervisor").selectOption("fra");
    await text(page, "Namespace").fill(OURS);
    await choice(page, "Groups").fill("storefront");
    await page.keyboard.press("Enter");
    await text(page, "Pod range").fill("10.128.0.0/12");
    await text(page, "Service range").fill("10.112.0.0/16");
    await button(page, "Create project").click();
    await expect(names(page, "Projects")).toHaveText([OURS]);
    await asAdmin(at, "POST", "api/supervisors/fra/projects", { namespace: THEIRS });

    // So there is something to hide.
    await visit(page, `${at.url}?q=shop`);
    await expect(clusterRow(page, `fra/${THEIRS}/shop`)).toBeVisible();
    expect(await page.content()).toMatch(TRACES);
  });

  await test.step("a member signs in through the provider", async () => {
    await page.goto("about:blank");
    await context.clearCookies();
    await visit(page, at.url);
    await signOn(page, "dev");
    await expect(page).toHaveURL(at.url);
    await hydrated(page);
    await expect(names(page)).toHaveCount(0);
    await expectNoTrace(page);
  });

  await test.step("they create a cluster named shop", async () => {
    await page.getByRole("main").getByRole("link", { name: "Create cluster" }).first().click();
    await page.getByRole("link", { name: "talos-kubevirt" }).click();
    await expect(choice(page, "Namespace").locator("option")).toHaveText([OURS]);
    await text(page, "Name").fill("shop");
    expect(await review(page)).toMatchObject({ namespace: OURS, podsCidr: "10.128.0.0/16", servicesCidr: "10.112.0.0/20" });
    await expectNoTrace(page);
    await button(page, "Create cluster").click();
    await expect(page.getByRole("heading", { name: "shop is available" })).toBeVisible({ timeout: 40_000 });
    await expectNoTrace(page);
  });

  await test.step("the fleet, its counts, search and the palette show only theirs", async () => {
    for (const path of ["?q=shop", ""]) {
      await visit(page, at.url + path);
      await expect(names(page)).toHaveText(["shop"]);
      await expect(clusterRow(page, `fra/${OURS}/shop`)).toBeVisible();
      await expect(page.getByRole("navigation", { name: "Filter by health" }).getByRole("link").first()).toHaveText("All 1");
      await expectNoTrace(page);
    }
    await page.keyboard.press("Control+k");
    await page.keyboard.type("shop");
    await expect(page.getByRole("listbox", { name: "Results" }).getByRole("option")).toHaveText([new RegExp(OURS)]);
    await page.keyboard.press("Escape");
    await page.getByRole("searchbox", { name: "Search clusters" }).fill("retail");
    await expect(names(page)).toHaveCount(0);
    await expectNoTrace(page);
  });

  await test.step("by URL, the other is like one that does not exist", async () => {
    expectStatus(404);
    for (const tail of ["shop", "shop/timeline"]) {
      const shown: string[] = [];
      for (const namespace of [THEIRS, "proj-absent"]) {
        expect((await visit(page, `${at.url}s/fra/clusters/${namespace}/${tail}`))?.status()).toBe(404);
        await expect(heading(page)).toHaveText("Not found");
        shown.push((await page.locator("body").innerText()).replaceAll(namespace, ""));
      }
      expect(shown[0]).toBe(shown[1]);
    }
  });

  await test.step("so it is in the API", async () => {
    const get = async (path: string): Promise<{ status: number; body: string }> => {
      const answer = await context.request.get(`${at.url}api/${path}`);
      return { status: answer.status(), body: await answer.text() };
    };
    for (const [path, expected] of Object.entries({
      clusters: { total: 1, items: [{ namespace: OURS }] },
      "clusters?q=shop": { total: 1 },
      "clusters?q=retail": { total: 0 },
      // The admin would be asked which of the three is meant.
      "clusters/shop": { cluster: { namespace: OURS, available: true } },
      supervisors: { items: [{ name: "fra", clusters: 1 }] },
      projects: { total: 1, items: [{ namespace: OURS, clusters: 1 }] },
    })) {
      const { body } = await get(path);
      expect(JSON.parse(body), path).toMatchObject(expected);
      expect(body, path).not.toMatch(TRACES);
    }
    for (const path of ["clusters/shop?namespace=*", "supervisors/fra/projects/*", "supervisors/fra/projects/*/free-cidrs"]) {
      const [hidden, missing] = [await get(path.replace("*", THEIRS)), await get(path.replace("*", "proj-absent"))];
      expect(hidden.status, path).toBe(404);
      expect({ ...hidden, body: hidden.body.replaceAll(THEIRS, "proj-absent") }, path).toEqual(missing);
    }
  });
});
