// What several specs know about the lab's fleet and the pages that show it.

import type { Locator, Page } from "@playwright/test";

import { kubectl } from "./kubectl.ts";

export const SHOP = "s/fra-prod/clusters/proj-demo/shop";
export const LEDGER = "s/fra-prod/clusters/proj-payments/ledger";

/** `id` is "supervisor/namespace/name". */
export function clusterRow(page: Page, id: string): Locator {
  return page.locator(`tr[data-cluster="${id}"]`);
}

/** The names in a table, from top to bottom. */
export function names(page: Page, table = "Clusters"): Locator {
  return page.getByRole("table", { name: table }).getByRole("rowheader");
}

/** A row's text by column heading. */
export function cells(row: Locator): Promise<Record<string, string>> {
  return row.evaluate((element: HTMLTableRowElement) => {
    const headings = [...(element.closest("table")?.rows[0].cells ?? [])];
    return Object.fromEntries(headings.map((heading, column) => [heading.innerText, element.cells[column].innerText]));
  });
}

export function heading(page: Page): Locator {
  return page.getByRole("heading", { level: 1 });
}

export async function setPaused(namespace: string, name: string, paused: boolean): Promise<void> {
  const patch = JSON.stringify({ spec: { paused } });
  await kubectl("fra-prod", ["patch", "cluster", name, "-n", namespace, "--type=merge", "-p", patch]);
}

/** A Cluster that the simulation leaves alone. */
export function pausedCluster(name: string): object {
  return { apiVersion: "cluster.x-k8s.io/v1beta2", kind: "Cluster", metadata: { name }, spec: { paused: true } };
}

/** Creates objects in `proj-demo` on `fra-prod`, and removes them after `body`. */
export async function withObjects(items: object[], body: () => Promise<void>): Promise<void> {
  const list = { apiVersion: "v1", kind: "List", items };
  await kubectl("fra-prod", ["create", "-n", "proj-demo", "--validate=false", "-f", "-"], list);
  try {
    await body();
  } finally {
    await kubectl("fra-prod", ["delete", "-n", "proj-demo", "--ignore-not-found", "--wait=false", "-f", "-"], list);
  }
}
