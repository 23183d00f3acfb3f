import { heading } from "./support/fleet.ts";
import { asAdmin } from "./support/iam.ts";
import { expect, expectAccessible, expectNoSidewaysScroll, hydrated, visit } from "./support/index.ts";
import { leaveForProvider, signOn, test } from "./support/oidc.ts";

test.use({ signedIn: false });

test("without a provider, the sign-in page offers none", async ({ page }) => {
  await visit(page, "login");
  await expect(page.getByLabel("Username")).toBeFocused();
  await expect(page.getByRole("link")).toHaveCount(0);
});

test("failures are explained, a deep link survives them, and groups follow the claim", async ({
  page,
  context,
  identityProvider,
  otherConsole,
  expectStatus,
}) => {
  const provider = await identityProvider();
  const at = await otherConsole(provider.settings);
  await context.clearCookies();
  await asAdmin(at, "POST", "api/iam/groups", { name: "platform", policies: ["CapstanAdmin"] });
  const deepLink = `${at.url}settings/groups?q=plat`;

  await visit(page, deepLink);
  await leaveForProvider(page);
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await hydrated(page);
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoSidewaysScroll(page);

  provider.serve(at.url);
  await leaveForProvider(page);
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("alert")).toHaveText("The identity provider did not let you in, or you cancelled there.");

  provider.groups.set("dev", ["platform", "unknown"]);
  const callback = page.waitForRequest("**/auth/oidc/callback?code=*");
  await signOn(page, "dev");
  await expect(page).toHaveURL(deepLink);
  await expect(page.getByRole("row", { name: /^platform/ })).toContainText("dev");
  await page.goto("about:blank");
  const ours = (await context.cookies()).map(({ name }) => name).filter((name) => name.startsWith("capstan"));
  expect(ours).toEqual(["capstan_session"]);

  await context.clearCookies({ name: "capstan_session" });
  await page.goto((await callback).url());
  await expect(page.getByRole("alert")).toContainText("was already used");

  // The provider still knows the browser, so it asks nothing.
  provider.groups.set("dev", []);
  await leaveForProvider(page);
  await expect(page).toHaveURL(at.url);
  const me = await context.request.get(`${at.url}api/auth/me`);
  expect(await me.json()).toMatchObject({ username: "dev", actions: [] });

  await hydrated(page);
  expectStatus(401);
  await asAdmin(at, "PUT", "api/iam/users/dev", { disabled: true });
  await expect(heading(page)).toHaveText("Sign in");
  await leaveForProvider(page);
  await expect(page.getByRole("alert")).toContainText("Your user is disabled");

  await page.getByLabel("Username").fill("admin");
  await page.getByLabel("Password").fill(at.password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page).toHaveURL(at.url);
});

test("it works from another site, in two tabs at once, without JavaScript", async ({
  browser,
  identityProvider,
  otherConsole,
}) => {
  const provider = await identityProvider({ host: "localhost" });
  const at = await otherConsole(provider.settings);
  provider.serve(at.url);
  const context = await browser.newContext({ javaScriptEnabled: false });
  const tabs = [await context.newPage(), await context.newPage()];
  for (const [number, tab] of tabs.entries()) {
    await tab.goto(`${at.url}?q=${number}`);
    await leaveForProvider(tab);
    await tab.getByLabel("Account").fill("dev");
  }
  for (const [number, tab] of tabs.entries()) {
    await tab.getByRole("button", { name: "Allow" }).click();
    await expect(tab).toHaveURL(`${at.url}?q=${number}`);
  }
  await context.close();
});
