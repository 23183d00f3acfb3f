import { clusterRow, heading, names } from "./support/fleet.ts";
import { expect, site, test } from "./support/index.ts";

test.use({ javaScriptEnabled: false });

test.describe("signed out", () => {
  test.use({ signedIn: false });

  test("the forms sign in and out, and a deep link survives a wrong password", async ({ page }) => {
    await page.goto("s/ams-legacy");
    for (const password of ["not the password", site().password]) {
      await page.getByLabel("Username").fill("admin");
      await page.getByLabel("Password").fill(password);
      await page.getByRole("button", { name: "Sign in" }).click();
      if (password !== site().password) await expect(page.getByRole("alert")).toContainText("password is wrong");
    }
    await expect(heading(page)).toHaveText("ams-legacy");
    await page.getByRole("button", { name: "Sign out" }).click();
    await expect(heading(page)).toHaveText("Sign in");
  });
});

test("the fleet can be filtered and every page read", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Stuck 2" }).click();
  await page.getByRole("searchbox", { name: "Search clusters" }).fill("env=prod");
  await page.getByRole("combobox", { name: "Supervisor" }).selectOption("fra-prod");
  await page.getByRole("button", { name: "Search" }).click();
  await expect(names(page)).toHaveText(["ledger"]);

  await clusterRow(page, "fra-prod/proj-payments/ledger").getByRole("link").click();
  await expect(page.getByRole("region", { name: "Health" })).toContainText("Stuck");
  await expect(names(page, "Conditions").first()).toBeVisible();
  await page.getByRole("link", { name: "Timeline" }).click();
  await expect(heading(page)).toHaveText("ledger is stuck");

  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.getByRole("group", { name: "Nodes" })).toContainText("All ready");
});
