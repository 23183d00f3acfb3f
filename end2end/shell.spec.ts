import { heading, LEDGER } from "./support/fleet.ts";
import { expect, expectAccessible, test, visit } from "./support/index.ts";

test("the palette is worked by keyboard", async ({ page }) => {
  await visit(page, "./");
  const palette = page.getByRole("dialog", { name: "Command palette" });
  const chosen = palette.getByRole("option", { selected: true });
  await page.keyboard.press("Control+k");
  await expect(palette.getByRole("combobox")).toBeFocused();
  await expect(chosen).toContainText("Fleet");
  await page.keyboard.press("ArrowUp");
  await expect(chosen).toHaveText("Use the dark theme");
  await page.keyboard.type("billing");
  await expect(palette.getByRole("option")).toHaveCount(2);
  await expectAccessible(page);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(heading(page)).toHaveText("billing-staging");
  await expect(palette).toBeHidden();

  // Enter comes before the server's answer.
  await page.keyboard.press("/");
  await page.keyboard.type("ledger\n");
  await expect(page).toHaveURL(LEDGER);

  await page.keyboard.press("/");
  await page.keyboard.type("zzz");
  await expect(palette.getByRole("status")).toHaveText("Nothing matches.");
  await page.keyboard.press("Escape");
  await expect(palette).toBeHidden();

  await page.keyboard.press("/");
  await page.keyboard.type("create ams\n");
  await expect(page).toHaveURL("s/ams-legacy/create");
});

test("a slash typed in a field stays there", async ({ page }) => {
  await visit(page, "./");
  const search = page.getByRole("searchbox", { name: "Search clusters" });
  await search.pressSequentially("a/b");
  await expect(search).toHaveValue("a/b");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("the theme follows the system until one is chosen, and is applied before the app loads", async ({ page }) => {
  const background = (): Promise<string> => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await visit(page, "./");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
  await page.getByRole("button", { name: "Switch to light" }).click();
  expect(await background()).toBe(light);

  await page.route("**/*.wasm", () => undefined);
  await page.reload({ waitUntil: "domcontentloaded" });
  await expect.poll(background).toBe(light);
});

test("the skip link is the first stop, and leads past the navigation", async ({ page }) => {
  await visit(page, "./");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: "Skip to content" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main")).toBeFocused();
});

test("on a phone the sidebar is a drawer that closes behind a link", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await visit(page, "./");
  const sidebar = page.getByRole("navigation", { name: "Main" });
  await expect(sidebar).toBeHidden();
  await page.getByRole("button", { name: "Menu" }).click();
  await expectAccessible(page);
  await page.mouse.click(340, 240);
  await expect(sidebar).toBeHidden();
  await expect(page).toHaveURL("./");

  await page.getByRole("button", { name: "Menu" }).click();
  await sidebar.getByRole("group", { name: "talos" }).getByRole("link", { name: "fra-prod" }).click();
  await expect(heading(page)).toHaveText("fra-prod");
  await expect(sidebar).toBeHidden();
});
