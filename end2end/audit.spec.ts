import { readFile } from "node:fs/promises";

import { cells } from "./support/fleet.ts";
import { allow, asAdmin, makeUser } from "./support/iam.ts";
import { expect, expectAccessible, expectNoSidewaysScroll, site, test, visit } from "./support/index.ts";
import { button, choice, expectError, text } from "./support/wizard.ts";

test("filters, pages and exports the log, and sets its retention", async ({ page, otherConsole, expectStatus }) => {
  const at = await otherConsole({});
  for (let number = 0; number < 52; number++) await asAdmin(at, "POST", "api/iam/groups", { name: `team-${number}` });
  await visit(page, `${at.url}settings/audit`);
  const rows = page.getByRole("table", { name: "Audit log" }).locator("tbody tr");
  expect(await cells(rows.first())).toMatchObject({
    Who: "admin",
    What: "CreateGroup iam:CreateGroup",
    Resource: "krn:capstan:group:team-51",
    Outcome: "Succeeded",
    Interface: "REST",
    Address: "127.0.0.1",
  });

  await rows.first().getByRole("link", { name: "CreateGroup" }).click();
  await expect(text(page, "What")).toHaveValue("CreateGroup");
  await page.getByRole("link", { name: "Next" }).click();
  await expect(page).toHaveURL(/\?operation=CreateGroup&offset=50$/);
  await expect(rows).toHaveCount(2);
  await expectAccessible(page);
  await text(page, "Resource").fill("team-5");
  await page.keyboard.press("Enter");
  await expect(rows).toHaveCount(3);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export CSV" }).click();
  expect((await download).suggestedFilename()).toMatch(/^capstan-audit-.*\.csv$/);
  expect((await readFile(await (await download).path(), "utf8")).trim().split("\r\n")).toHaveLength(4);

  await choice(page, "Outcome").selectOption("Denied");
  await expect(page.getByText("No event matches")).toBeVisible();
  await page.goBack();
  await expect(choice(page, "Outcome")).toHaveValue("");
  await page.setViewportSize({ width: 390, height: 800 });
  await expectNoSidewaysScroll(page);

  await page.getByRole("link", { name: "Retention" }).click();
  await text(page, "Days to keep").fill("7");
  expectStatus(422);
  await button(page, "Save").click();
  await expectError(text(page, "Days to keep"), /from 30 to/);
  await text(page, "Days to keep").fill("90");
  await expect(page.getByRole("dialog")).toContainText("is deleted for good: 0 events");
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect(page.getByText("Events are kept for 90 days.")).toBeVisible();
});

test("an auditor reads the log and is not offered its retention", async ({ pageOf }) => {
  const page = await pageOf(await makeUser(site(), "audit-reader", [allow(["audit:List"])]));
  await visit(page, "settings/audit?actor=audit-reader");
  await expect(page.getByRole("row", { name: /SignIn/ })).toBeVisible();
  await expect(page.getByRole("link", { name: "Retention" })).toHaveCount(0);
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the log can be read and filtered", async ({ page }) => {
    await page.goto("settings/audit?actor=nobody-at-all");
    await expect(page.getByRole("heading", { name: "No event matches" })).toBeVisible();
    await text(page, "Who").fill("admin");
    await text(page, "What").fill("SignIn");
    await button(page, "Apply").click();
    await expect(page.getByRole("row", { name: /admin SignIn/ }).first()).toBeVisible();
  });
});
