import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";

import type { Locator, Page } from "@playwright/test";

import { asAdmin, makeUser } from "./support/iam.ts";
import { expect, expectAccessible, expectNoSidewaysScroll, test, visit } from "./support/index.ts";
import { openssl } from "./support/tls.ts";
import { button, expectError, text } from "./support/wizard.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

const strip = (page: Page): Locator => page.getByRole("complementary", { name: "Licence" });

/** Signs with openssl, as the manual tells a distributor to. */
async function sign(folder: string, days: number, terms: object): Promise<string> {
  const json = JSON.stringify({ licensee: "<b>Example</b> Ltd", expiresAt: new Date(Date.now() + days * DAY_MS), ...terms });
  await writeFile(path.join(folder, "terms.json"), json);
  await openssl(folder, "pkeyutl -sign -rawin -inkey private.pem -in terms.json -out terms.sig");
  const signed = Buffer.concat([Buffer.from(json), await readFile(path.join(folder, "terms.sig"))]);
  return `-----BEGIN CAPSTAN LICENSE-----\n${signed.toString("base64")}\n-----END CAPSTAN LICENSE-----\n`;
}

test("by default there is no licence, and no strip", async ({ page }) => {
  await visit(page, "settings/licence");
  await expect(page.getByRole("heading", { name: "No licence is needed" })).toBeVisible();
  await expect(strip(page)).toHaveCount(0);
  await expectAccessible(page);
});

test("the strip follows the licence through each state", async ({ page, pageOf, otherConsole, expectStatus }, testInfo) => {
  expectStatus(403, 422);
  const folder = testInfo.outputPath("keys");
  await openssl(folder, "genpkey -algorithm ed25519 -out private.pem");
  const key = await openssl(folder, "pkey -in private.pem -pubout");
  const at = await otherConsole({ CAPSTAN_LICENSE_PUBLIC_KEY: key, CAPSTAN_LICENSE_ENFORCE: "true" });
  const { installationId } = await asAdmin<{ installationId: string }>(at, "GET", "api/license");
  const member = await pageOf(await makeUser(at, "member", ["CapstanViewer"]), at);
  await visit(member, "./");
  await expect(strip(member)).toHaveText("The trial ends in 30 days. Capstan becomes read-only then.");

  await visit(page, at.url);
  await strip(page).getByRole("link", { name: "Manage licence" }).click();
  const [state, file] = [page.getByRole("region", { name: "State" }), text(page, "Licence file")];
  await expect(state).toContainText(installationId);
  await file.fill(await sign(folder, 365, { kind: "full", installationId: "elsewhere" }));
  await button(page, "Install").click();
  await expectError(file, /for another installation/);
  await expectAccessible(page);

  const install = async (days: number, terms: object): Promise<void> => {
    await file.fill(await sign(folder, days, terms));
    await button(page, "Install").click();
    await expect(file).toHaveValue("");
  };
  const activated = { kind: "full", graceDays: 14, installationId };
  for (const [days, terms, title, message] of [
    [3, { kind: "trial" }, "Trial ending", "The trial ends in 3 days."],
    [365, { kind: "full" }, "Activation due", "has to be activated within 30 days."],
    [12, activated, "Expiring", "The licence expires in 12 days."],
    [-4, activated, "Grace period", "the grace period ends in 10 days."],
  ] as const) {
    await install(days, terms);
    await expect(state.getByText(title, { exact: true }).first()).toBeVisible();
    await expect(strip(member)).toContainText(message);
  }
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);

  await install(5000 / DAY_MS, { kind: "full", installationId });
  await expect.poll(() => asAdmin(at, "GET", "api/license")).toMatchObject({ state: "read-only" });
  await visit(page, `${at.url}settings/groups`);
  await expect(strip(page)).toContainText("Capstan is read-only");
  await page.getByRole("link", { name: "Create group" }).click();
  await text(page, "Name").fill("late");
  await button(page.getByRole("dialog"), "Create group").click();
  await expect(page.getByRole("alert")).toContainText("The licence has expired, so Capstan is read-only");

  await visit(page, `${at.url}settings/licence`);
  const renewal = await sign(folder, 365, activated);
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Choose a file").click();
  await (await chooser).setFiles({ name: "capstan.lic", mimeType: "text/plain", buffer: Buffer.from(renewal) });
  await expect(file).toHaveValue(renewal);
  await button(page, "Install").click();
  await expect(state).toContainText("The licence is valid for another 365 days.");
  await expect(strip(page)).toHaveCount(0);
  await expect(strip(member)).toHaveCount(0);

  await button(page, "Remove <b>Example</b> Ltd").click();
  await expectAccessible(page);
  await button(page.getByRole("dialog"), "Remove licence").click();
  await expect(strip(member)).toContainText("The trial ends in 30 days.");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});
