import type { Page } from "@playwright/test";

import { heading, names } from "./support/fleet.ts";
import { expect, expectAccessible, hydrated, signIn, site, test, visit } from "./support/index.ts";

test.use({ signedIn: false });

async function submit(page: Page, password: string): Promise<void> {
  await page.getByLabel("Username").fill("admin");
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

test("a wrong password is reported in place, and a deep link survives", async ({ page, expectStatus }) => {
  expectStatus(401);
  await visit(page, "s/fra-prod?q=team%3Dpayments&sort=name");
  await expect(page).toHaveTitle("Sign in · Capstan");
  await expect(page.getByRole("navigation")).toHaveCount(0);

  await submit(page, "not the password");
  await expect(page.getByRole("alert")).toContainText("password");
  await expect(page.getByLabel("Username")).toHaveValue("admin");
  await expect(page.getByLabel("Password")).toHaveValue("not the password");
  await expect(page.getByLabel("Password")).toBeFocused();
  await expectAccessible(page);

  await submit(page, site().password);
  await expect(page).toHaveURL("s/fra-prod?q=team%3Dpayments&sort=name");
  await expect(names(page)).toHaveText(["fraud-scoring", "ledger", "payments", "payments-staging"]);
});

test("a link that leads out of the console ends on the fleet", async ({ page }) => {
  await visit(page, "login?next=/elsewhere");
  await submit(page, site().password);
  await expect(page).toHaveURL("./");
  await expect(heading(page)).toHaveText("Fleet");
});

test("signing out ends another open tab", async ({ page, context, expectStatus }) => {
  expectStatus(401);
  await context.addCookies(await signIn(site().url, site().password));
  const other = await context.newPage();
  await visit(other, "s/fra-prod");
  await visit(page, "./");
  await expect(page.getByRole("banner")).toContainText("admin");

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(heading(page)).toHaveText("Sign in");
  await expect(other).toHaveURL("login?next=%2Fconsole%2Fs%2Ffra-prod");
  await hydrated(page);
  await visit(page, "./");
  await expect(heading(page)).toHaveText("Sign in");
});
