import { heading } from "./support/fleet.ts";
import { addName, button, confirm, field, link, rowOf } from "./support/forms.ts";
import { makeUser } from "./support/iam.ts";
import { expect, expectAccessible, site, test, visit } from "./support/index.ts";

test("anyone changes their own password, which ends their other sign-ins", async ({ pageOf, expectStatus }) => {
  expectStatus(401, 422);
  const user = await makeUser(site(), "account-password", []);
  const [page, other] = [await pageOf(user), await pageOf(user)];
  await visit(other, "./");
  await visit(page, "./");
  await link(page, "Account of account-password").click();
  await field(page, "Current password").fill("not my password");
  await field(page, "New password").fill("a newer password");
  await button(page, "Change password").click();
  await expect(field(page, "Current password")).toHaveAccessibleDescription("This is not your password.");
  await expect(field(page, "New password")).toHaveValue("a newer password");
  await expectAccessible(page);

  await field(page, "Current password").fill(user.password);
  await button(page, "Change password").click();
  await expect(field(page, "New password")).toHaveValue("");
  await expect(heading(other)).toHaveText("Sign in");
  await expect(pageOf(user)).rejects.toThrow("401");
  await pageOf({ ...user, password: "a newer password" });
});

test("another sign-in is ended, and this one stays", async ({ pageOf, expectStatus }) => {
  expectStatus(401);
  const user = await makeUser(site(), "account-twice", []);
  const [page, other] = [await pageOf(user), await pageOf(user)];
  await visit(other, "./");
  await visit(page, "account");
  const rows = page.getByRole("table", { name: "Your sign-ins" }).getByRole("row").filter({ hasText: "127.0.0.1" });
  await expect(rows).toHaveCount(2);
  await rows.filter({ hasNotText: "This one" }).getByRole("button").click();
  await button(page, "End sign-in").click();
  await expect(heading(other)).toHaveText("Sign in");
  await expect(rows).toHaveText([/Chrome on Linux.*This one/]);
});

test("a token is shown once, keeps to its scope, and stops when it is revoked", async ({ pageOf }) => {
  const page = await pageOf(await makeUser(site(), "account-token", ["CapstanViewer"]));
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await visit(page, "account");
  await link(page, "Create token").click();
  await field(page, "Name").fill("nightly");
  await field(page, "Expires in").selectOption("7");
  await field(page, "Narrow its scope").check();
  await addName(page, "Actions", "cluster:List");
  await addName(page, "Resources", "krn:capstan:supervisor:fra-prod:project:proj-payments:cluster:ledger");
  await expectAccessible(page);
  await button(page, "Create token").click();

  const shown = page.getByRole("group", { name: "New token" });
  await expect(shown).toBeFocused();
  await button(shown, "Copy token").click();
  const token = await page.evaluate(() => navigator.clipboard.readText());
  await expect(shown).toContainText(`curl -H 'Authorization: Bearer ${token}' ${site().url}api/auth/me`);
  await expectAccessible(page);
  const ask = (): Promise<Response> => fetch(`${site().url}api/clusters`, { headers: { authorization: `Bearer ${token}` } });
  expect(await (await ask()).json()).toMatchObject({ total: 1, items: [{ name: "ledger" }] });

  await visit(page, "account");
  const expires = await rowOf(page, "nightly").locator("time").last().getAttribute("datetime");
  expect(Math.round((Date.parse(expires ?? "") - Date.now()) / 86_400_000)).toBe(7);
  expect(await page.content()).not.toContain(token);
  await link(page, "1 statement").click();
  await expect(page.getByRole("dialog")).toContainText("cluster:List");
  await link(page, "Close").click();

  await confirm(page, "Revoke", "token", "nightly");
  await expect(rowOf(page, "nightly")).toHaveCount(0);
  expect((await ask()).status).toBe(401);
});
