// Drives the create-cluster wizard.

import type { Locator, Page } from "@playwright/test";

import { expect, kubectl, visit } from "./index.ts";

/** The page, or a group of fields in it. */
type Scope = Page | Locator;

export const text = (scope: Scope, name: string): Locator => scope.getByRole("textbox", { name, exact: true });
/** A select, or a text field with suggestions. */
export const choice = (scope: Scope, name: string): Locator => scope.getByRole("combobox", { name, exact: true });
export const toggle = (scope: Scope, name: string): Locator => scope.getByRole("switch", { name, exact: true });
export const group = (scope: Scope, name: string): Locator => scope.getByRole("group", { name, exact: true });
export const button = (scope: Scope, name: string): Locator => scope.getByRole("button", { name, exact: true });
export const manifest = (page: Page): Locator => page.getByRole("region", { name: "Manifest" });

export function stepLink(page: Page, title: string): Locator {
  return page.getByRole("navigation", { name: "Steps" }).getByRole("link", { name: title });
}

export async function expectStep(page: Page, title: string): Promise<void> {
  await expect(page.getByRole("heading", { level: 2, name: title, exact: true })).toBeVisible();
}

export async function openStep(page: Page, title: string): Promise<void> {
  await stepLink(page, title).click();
  await expectStep(page, title);
}

/** Opens the wizard with a class chosen, and names the cluster. */
export async function begin(page: Page, name: string, className = "talos-kubevirt"): Promise<void> {
  await visit(page, `s/fra-prod/create?class=${className}&classNamespace=proj-demo&step=basics`);
  await text(page, "Name").fill(name);
}

/** Opens the review, expects the dry run to pass, and returns the spec that was sent. */
export async function review(page: Page): Promise<Record<string, unknown>> {
  const request = page.waitForRequest("**/cluster-previews", { timeout: 15_000 });
  await openStep(page, "Review");
  await expect(page.getByText("The dry run passed.")).toBeVisible();
  return (await request).postDataJSON() as Record<string, unknown>;
}

export async function expectError(field: Locator, message: RegExp): Promise<void> {
  await expect(field).toHaveAttribute("aria-invalid", "true");
  await expect(field).toHaveAccessibleDescription(message);
}

export const TEST_LABEL = "made-by=create-spec";

/** Adds a class with these variables to `fra-prod`, on the templates of `docker-dev`. */
export async function applyClass(name: string, variables: Record<string, object>): Promise<void> {
  const base = await kubectl("fra-prod", ["get", "clusterclass", "docker-dev", "-n", "proj-demo", "-o", "json"]);
  const { apiVersion, kind, spec: templates } = JSON.parse(base) as { apiVersion: string; kind: string; spec: object };
  const declared = Object.entries(variables).map(([name, openAPIV3Schema]) => ({
    name,
    required: false,
    schema: { openAPIV3Schema },
  }));
  const metadata = { name, namespace: "proj-demo", labels: { "made-by": "create-spec" } };
  const object = { apiVersion, kind, metadata, spec: { ...templates, variables: declared } };
  await kubectl("fra-prod", ["apply", "-f", "-"], object);
}
