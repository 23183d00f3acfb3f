// The controls that settings pages share.

import { expect, type Locator, type Page } from "@playwright/test";

type Scope = Locator | Page;

export function button(scope: Scope, name: string): Locator {
  return scope.getByRole("button", { name, exact: true });
}

export function link(scope: Scope, name: string): Locator {
  return scope.getByRole("link", { name, exact: true });
}

export function field(scope: Scope, label: string): Locator {
  return scope.getByLabel(label, { exact: true });
}

/** The row whose heading starts with `name`. */
export function rowOf(page: Page, name: string): Locator {
  return page.getByRole("row").filter({ has: page.getByRole("rowheader", { name: new RegExp(`^${name}( |$)`) }) });
}

/** Types a name into a picker. */
export async function addName(scope: Scope, label: string, name: string): Promise<void> {
  await field(scope, label).fill(name);
  await field(scope, label).press("Enter");
  await expect(button(scope, `Remove ${name}`)).toBeVisible();
}

/** Presses "Delete ops", and then "Delete group" in the dialog, which it returns. */
export async function confirm(page: Page, verb: string, noun: string, target: string): Promise<Locator> {
  await button(page, `${verb} ${target}`).click();
  const dialog = page.getByRole("dialog", { name: `${verb} ${noun} ${target}?` });
  await button(dialog, `${verb} ${noun}`).click();
  return dialog;
}
