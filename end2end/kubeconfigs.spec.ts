import { once } from "node:events";
import { copyFile, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";

import { clusterRow, heading } from "./support/fleet.ts";
import { expect, expectAccessible, kubeconfigOf, test, visit } from "./support/index.ts";
import { startRelay } from "./support/relay.ts";

let folder: string;
test.beforeEach(async () => void (folder = await mkdtemp(path.join(tmpdir(), "capstan-kubeconfigs-"))));
test.afterEach(() => rm(folder, { recursive: true }));

/** Adds a supervisor whose API server is `answer`. */
async function addStandIn(name: string, answer: RequestListener): Promise<void> {
  const server = createServer(answer).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const kubeconfig = {
    clusters: [{ name, cluster: { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } }],
    users: [{ name, user: { token: "unused" } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    "current-context": name,
  };
  await writeFile(path.join(folder, `${name}.json`), JSON.stringify(kubeconfig));
}

function refuse(code: number): RequestListener {
  const status = JSON.stringify({ kind: "Status", apiVersion: "v1", status: "Failure", message: "no", code });
  return (_, response) => response.writeHead(code, { "content-type": "application/json" }).end(status);
}

test("with no supervisor the page says how to add one, and a bad file spoils only itself", async ({
  page,
  otherConsole,
}) => {
  const { url } = await otherConsole({ KUBECONFIGS_DIR: folder });
  await visit(page, url);
  await expect(page.getByRole("heading", { name: "Add a supervisor" })).toBeVisible();
  await expect(page.getByRole("main")).toContainText(/KUBECONFIGS_DIR.*KUBECONFIG_PATH.*service account/);
  await expect(page.getByRole("button", { name: "Create cluster" })).toHaveAccessibleDescription(/no supervisor/);
  await expectAccessible(page);

  await writeFile(path.join(folder, "broken.yaml"), "clusters: private-words\n");
  await copyFile(kubeconfigOf("ams-legacy"), path.join(folder, "added.yaml"));
  await expect(clusterRow(page, "added/proj-finance/erp")).toHaveAttribute("data-health", "healthy");
  await expect(page.getByText("The kubeconfig of broken cannot be used")).toBeVisible();
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "broken" }).click();
  await expect(page.getByRole("region", { name: "Tenant Clusters" })).toContainText(/cannot be used.*clusters/);
  await expect(page.locator("body")).not.toContainText("private-words");
});

test("not installed, refused and connecting are told apart", async ({ page, otherConsole }) => {
  const noGroups = JSON.stringify({ kind: "APIGroupList", apiVersion: "v1", groups: [] });
  await addStandIn("bare", (request, response) =>
    /^\/apis\/?(\?|$)/.test(request.url ?? "") ? response.end(noGroups) : refuse(404)(request, response),
  );
  await addStandIn("locked", refuse(401));
  await addStandIn("silent", () => undefined);
  const { url } = await otherConsole({ KUBECONFIGS_DIR: folder });
  await visit(page, `${url}?supervisor=silent`);
  await expect(page.getByRole("heading", { name: "Connecting to silent" })).toBeVisible();
  const titles = {
    bare: "Cluster API is not installed on bare",
    locked: "locked refuses Capstan's credential",
    "": "No supervisor can be read",
  };
  for (const [value, name] of Object.entries(titles)) {
    await page.getByRole("combobox", { name: "Supervisor" }).selectOption({ value });
    await expect(page.getByRole("heading", { name })).toBeVisible();
  }
});

test("the rows of a supervisor that goes away stay, marked stale", async ({ page, otherConsole }) => {
  const kubeconfig = await readFile(kubeconfigOf("ams-legacy"), "utf8");
  const port = /127\.0\.0\.1:(\d+)/.exec(kubeconfig)?.[1];
  const relay = await startRelay(Number(port));
  const file = path.join(folder, "only");
  await writeFile(file, kubeconfig.replace(`127.0.0.1:${port}`, `127.0.0.1:${relay.port}`));
  const { url } = await otherConsole({ KUBECONFIG_PATH: file });
  await visit(page, `${url}s/__default__`);
  await expect(heading(page)).toHaveText("Default");
  const row = clusterRow(page, "__default__/proj-finance/erp");
  await expect(row).toContainText("Healthy");

  relay.cut();
  await expect(row).toContainText("Stale <1m");
  await expect(page.getByText("Default is unreachable")).toBeVisible();
  await row.getByRole("link").click();
  const caveat = page.getByText("Its supervisor cannot be read");
  await expect(caveat).toBeVisible();
  relay.restore();
  await expect(caveat).toBeHidden();
});

test("two dozen supervisors can be filtered, and their troubles fold away", async ({ page, otherConsole }) => {
  for (let index = 10; index < 34; index++) await writeFile(path.join(folder, `site-${index}.yaml`), "clusters: 1\n");
  const { url } = await otherConsole({ KUBECONFIGS_DIR: folder });
  await page.setViewportSize({ width: 1280, height: 600 });
  await visit(page, `${url}s/site-33`);
  const sidebar = page.getByRole("navigation", { name: "Main" });
  await expect(sidebar.getByRole("link", { name: "Overview" })).toBeInViewport();
  await sidebar.getByRole("searchbox", { name: "Filter supervisors" }).fill("-27");
  await sidebar.getByRole("link", { name: /^site-/ }).click();
  await expect(heading(page)).toHaveText("site-27");

  await sidebar.getByRole("link", { name: "Fleet" }).click();
  await page.getByRole("group").getByText("24 supervisors are not ready").click();
  await expect(page.getByText("The kubeconfig of site-10 cannot be used")).toBeVisible();
});
