import { heading, names, SHOP } from "./support/fleet.ts";
import { addName, button, confirm, field, link, rowOf } from "./support/forms.ts";
import { allow, asAdmin, makeUser } from "./support/iam.ts";
import { expect, expectAccessible, expectNoSidewaysScroll, site, test, visit } from "./support/index.ts";

const PAYMENTS = "krn:capstan:supervisor:fra-prod:project:proj-payments:cluster:*";
const LEDGER = "krn:capstan:supervisor:fra-prod:project:proj-payments:cluster:ledger";

test("a policy, a group and a user are made, and each change bites at once", async ({ page, pageOf, expectStatus }) => {
  expectStatus(401);
  await visit(page, "settings");
  await expect(page).toHaveURL("settings/users");
  await link(page.getByRole("navigation", { name: "Main" }), "Policies").click();
  await link(page, "Create policy").click();
  await field(page, "Name").fill("iam-payments");
  await field(page, "Actions").fill("cluster in lists");
  await expect(page.getByRole("option", { name: "cluster:List See a cluster in lists" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("option", { name: "cluster:List" }).click();
  await button(page, "Compose a KRN").click();
  await field(page, "Supervisor").fill("fra-prod");
  await field(page, "Project").fill("proj-payments");
  await button(page, "Add KRN").click();

  await button(page, "JSON").click();
  const built = allow(["cluster:List"], PAYMENTS);
  expect(JSON.parse(await field(page, "Statements as JSON").inputValue())).toEqual([built]);
  await field(page, "Statements as JSON").fill(JSON.stringify([built, { ...allow(["cluster:*"], LEDGER), effect: "Deny" }]));
  await button(page, "Builder").click();
  await expect(field(page.getByRole("group", { name: "Statement 2" }), "Effect")).toHaveValue('"Deny"');
  await button(page, "Create policy").click();
  await expect(rowOf(page, "iam-payments")).toBeVisible();

  const panel = page.getByRole("dialog");
  await link(page, "Groups").click();
  await link(page, "Create group").click();
  await expect(field(panel, "Name")).toBeFocused();
  await field(panel, "Name").fill("iam-team");
  await field(panel, "Policies").click();
  await expect(page.getByRole("option", { name: "CapstanAdmin" })).toBeVisible();
  await page.keyboard.press("Enter");
  await addName(panel, "Policies", "iam-payments");
  await expect(button(panel, "Remove CapstanAdmin")).toHaveCount(0);
  await expectAccessible(page);
  await button(panel, "Create group").click();
  await expect(panel).toBeHidden();

  const user = { username: "iam-reader", password: "a long password" };
  await link(page, "Users").click();
  await link(page, "Create user").click();
  await field(panel, "Username").fill(user.username);
  await field(panel, "Password").fill(user.password);
  await addName(panel, "Groups", "iam-team");
  await button(panel, "Create user").click();
  await expect(panel).toBeHidden();
  await expect(rowOf(page, user.username)).toContainText("iam-team");
  await expectAccessible(page);

  const theirs = await pageOf(user);
  await visit(theirs, "./");
  expect((await names(theirs).allInnerTexts()).sort()).toEqual(["fraud-scoring", "payments", "payments-staging"]);
  await expect(names(theirs).getByRole("link")).toHaveCount(0);

  await link(page, "Edit iam-reader").click();
  await button(panel, "Remove iam-team").click();
  await button(panel, "Save").click();
  await expect(theirs.getByRole("heading", { name: "You have no access yet" })).toBeVisible();
  await expect(names(theirs)).toHaveCount(0);

  await confirm(page, "Disable", "user", user.username);
  await expect(heading(theirs)).toHaveText("Sign in");
  await expect(rowOf(page, user.username)).toContainText("Disabled");
  await button(page, "Enable iam-reader").click();
  await expect(rowOf(page, user.username)).toContainText("Active");

  await link(page, "Set password of iam-reader").click();
  await field(panel, "Password").fill("another password");
  await button(panel, "Set password").click();
  await expect(panel).toBeHidden();
  await pageOf({ ...user, password: "another password" });

  for (const [section, noun, name] of [
    ["Users", "user", user.username],
    ["Groups", "group", "iam-team"],
    ["Policies", "policy", "iam-payments"],
  ]) {
    await link(page, section).click();
    await confirm(page, "Delete", noun, name);
    await expect(rowOf(page, name)).toHaveCount(0);
  }
});

test("the editor names a wrong action or KRN, and keeps JSON that it cannot read", async ({ page }) => {
  await visit(page, "settings/policies?new=policy");
  await addName(page, "Actions", "cluster:Destroy");
  await expect(field(page, "Actions")).toHaveAccessibleDescription(/There is no action "cluster:Destroy"/);
  await addName(page, "Resources", "fra-prod");
  await expect(field(page, "Resources")).toHaveAccessibleDescription(/"fra-prod" is not a KRN/);
  await button(page, "Create policy").click();
  await expect(field(page, "Actions")).toBeFocused();
  await expectAccessible(page);

  await button(page, "JSON").click();
  const json = field(page, "Statements as JSON");
  await expect(json).toHaveAccessibleDescription(/statements\[0\]\.actions\[0\]: There is no action.*resources\[0\]: /);
  await json.fill('[{"effect": "Allow", "Action": []}]');
  await expect(json).toHaveAccessibleDescription(/unknown field `Action`.*line 1/);
  await expect(button(page, "Builder")).toBeDisabled();
  await button(page, "Create policy").click();
  await expect(json).toBeFocused();
  await expectAccessible(page);

  const typed = '[ {"resources": ["*"], "actions": ["site:*"], "effect": "Allow"} ]';
  await json.fill(typed);
  await button(page, "Builder").click();
  await expect(button(page, "Remove site:*")).toBeVisible();
  await expect(field(page, "Actions")).not.toHaveAttribute("aria-invalid");
  await button(page, "JSON").click();
  await expect(json).toHaveValue(typed);
});

test("a built-in policy is read-only, and can be copied", async ({ page }) => {
  await visit(page, "settings/policies");
  await expect(rowOf(page, "CapstanAdmin")).toContainText(/Built in.*admin/);
  await expect(button(page, "Delete CapstanViewer")).toHaveCount(0);
  await link(page, "CapstanViewer").click();
  await expect(page.getByRole("region", { name: "Statements" }).getByText("app:List")).toBeVisible();
  await expect(button(page, "Save")).toHaveCount(0);
  await expectAccessible(page);
  await link(page, "Copy to a new policy").click();
  await field(page, "Name").fill("iam-copy");
  await button(page, "Create policy").click();
  await expect(rowOf(page, "iam-copy")).toBeVisible();
  const read = (name: string): Promise<{ statements: unknown }> => asAdmin(site(), "GET", `api/iam/policies/${name}`);
  expect((await read("iam-copy")).statements).toEqual((await read("CapstanViewer")).statements);
});

test("a stale edit of 200 statements is refused, and keeps the typing", async ({ page, expectStatus }) => {
  expectStatus(409);
  const statements = Array.from({ length: 200 }, (_, index) => allow(["site:List"], `krn:capstan:site:s${index}`));
  await asAdmin(site(), "POST", "api/iam/policies", { name: "iam-long", statements });
  await visit(page, "settings/policies?open=iam-long");
  await button(page, "Statement 200").click();
  await addName(page, "Actions", "site:Update");
  await button(page, "Remove Statement 1").click();
  await asAdmin(site(), "PUT", "api/iam/policies/iam-long", { description: "Theirs" });
  await button(page, "Save").click();
  await expect(page.getByRole("alert").filter({ hasText: "Someone else has changed this" })).toBeVisible();
  await expect(button(page.getByRole("group", { name: "Statement 199" }), "Remove site:Update")).toBeVisible();
  expect(await asAdmin(site(), "GET", "api/iam/policies/iam-long")).toMatchObject({ statements });

  await button(page, "Overwrite theirs").click();
  await expect(heading(page)).toHaveText("Policies");
  statements[199].actions.push("site:Update");
  expect(await asAdmin(site(), "GET", "api/iam/policies/iam-long")).toMatchObject({ statements: statements.slice(1) });
});

test("the simulator names the deciding statement, and its question is in the URL", async ({ page }) => {
  await makeUser(site(), "iam-asked", ["CapstanViewer", { ...allow(["cluster:Get"], LEDGER), effect: "Deny" }]);
  await visit(page, "settings/users?q=iam-asked");
  await expect(names(page, "Users")).toHaveText(["iam-asked"]);
  await link(page, "Simulate iam-asked").click();
  await expect(field(page, "User")).toHaveValue("iam-asked");
  await button(page, "Check").click();
  await expect(field(page, "Resource")).toHaveAccessibleDescription(/Put a name in place of <supervisor>/);

  const verdict = page.getByRole("status", { name: "Verdict" });
  await field(page, "Resource").fill(LEDGER);
  await button(page, "Check").click();
  await expect(verdict).toContainText("Denied");
  await page.reload();
  await expect(page.getByRole("region", { name: "Deciding statement" })).toContainText("1 of iam-asked, held directly");
  await expect(page.getByRole("region", { name: "Other statements" })).toContainText("CapstanViewer");
  await expectAccessible(page);

  await field(page, "Action").selectOption('"supervisor:List"');
  await expect(field(page, "Resource")).toHaveValue("krn:capstan:supervisor:fra-prod");
  await expect(verdict).toBeEmpty();
  await button(page, "Check").click();
  await expect(verdict).toContainText("Allowed");
  await page.goBack();
  await expect(verdict).toContainText("Denied");
});

test("the last admin stays, and nobody gives more than they hold", async ({ page, otherConsole, pageOf, expectStatus }) => {
  expectStatus(403, 409);
  const own = await otherConsole({});
  await visit(page, `${own.url}settings/users`);
  const question = await confirm(page, "Disable", "user", "admin");
  await expect(question.getByRole("alert")).toContainText("That would leave no admin");
  await expectAccessible(page);
  await button(question, "Cancel").click();
  await link(page, "Edit admin").click();
  await button(page, "Remove CapstanAdmin").click();
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("That would leave no admin");
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(`${own.url}settings/users`);

  const theirs = await pageOf(await makeUser(own, "clerk", [allow(["iam:ListUsers", "iam:UpdateUser"])]), own);
  await visit(theirs, "settings/users?edit=clerk");
  await addName(theirs, "Policies", "CapstanAdmin");
  await button(theirs, "Save").click();
  await expect(theirs.getByRole("alert")).toContainText("Not allowed");
  await button(theirs, "Cancel").click();
  await expect(theirs.getByRole("group", { name: "Settings" }).getByRole("link")).toHaveText(["Users"]);
  await expect(link(theirs, "Create user").or(button(theirs, "Delete clerk"))).toHaveCount(0);
});

test("someone without grants, and a viewer, are offered only what they may do", async ({ pageOf, expectStatus }) => {
  expectStatus(403);
  const nobody = await pageOf(await makeUser(site(), "iam-nobody", []));
  await visit(nobody, "./");
  await expect(nobody.getByRole("main")).toContainText("Ask an administrator");
  await expect(link(nobody, "Settings").or(nobody.getByText("Create cluster"))).toHaveCount(0);
  await expectAccessible(nobody);
  await nobody.keyboard.press("Control+k");
  await expect(nobody.getByRole("option")).toHaveText([/Fleet/, /Account/, /theme/, /theme/, /theme/]);
  for (const url of ["settings", "settings/users"]) {
    expect((await visit(nobody, url))?.status()).toBe(403);
    await expect(heading(nobody)).toHaveText("Not allowed");
  }

  const viewer = await pageOf(await makeUser(site(), "iam-viewer", ["CapstanViewer"]));
  for (const url of ["./", "s/fra-prod", SHOP]) {
    expect((await visit(viewer, url))?.status()).toBe(200);
    await expect(viewer.getByText(/Create cluster|New cluster|Refresh Cache/)).toHaveCount(0);
  }
  expect((await visit(viewer, "s/fra-prod/create"))?.status()).toBe(403);
});

test("the palette opens a section, and the pages fit a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await visit(page, "settings/users");
  await expectNoSidewaysScroll(page);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("policies");
  await page.keyboard.press("Enter");
  await link(page, "Create policy").click();
  await addName(page, "Resources", PAYMENTS);
  await button(page, "Compose a KRN").click();
  await expectNoSidewaysScroll(page);
});

test("a group is edited, a stale edit can be discarded, and users are paged", async ({ page, expectStatus }) => {
  expectStatus(409);
  for (let index = 0; index < 51; index += 1) {
    await asAdmin(site(), "POST", "api/iam/users", { username: `paged-${100 + index}`, password: "a long password" });
  }
  await asAdmin(site(), "POST", "api/iam/groups", { name: "iam-edited" });
  const panel = page.getByRole("dialog");
  await visit(page, "settings/groups?edit=iam-edited");
  await field(panel, "Description").fill("Mine");
  await asAdmin(site(), "PUT", "api/iam/groups/iam-edited", { description: "Theirs" });
  await button(panel, "Save").click();
  await button(panel, "Discard mine and load theirs").click();
  await expect(field(panel, "Description")).toHaveValue("Theirs");
  await addName(panel, "Members", "paged-150");
  await button(panel, "Save").click();
  await expect(panel).toBeHidden();

  await visit(page, "settings/users?q=paged-");
  await expect(names(page, "Users")).toHaveCount(50);
  await link(page, "Next").click();
  await expect(names(page, "Users")).toHaveText(["paged-150"]);
  await expect(rowOf(page, "paged-150")).toContainText("iam-edited");
});
