import { heading } from "./support/fleet.ts";
import { expect, hydrated, visit } from "./support/index.ts";
import { signOn, test } from "./support/oidc.ts";
import { makeCertificate, startProxy } from "./support/tls.ts";
import { button, text } from "./support/wizard.ts";

/** From a range kept for documentation. Both only ever appear in a header. */
const [REPORTED, CLAIMED] = ["192.0.2.7", "192.0.2.99"];

test.use({ signedIn: false, ignoreHTTPSErrors: true, extraHTTPHeaders: { "x-forwarded-for": CLAIMED } });

test("the console works behind a proxy that ends TLS and rewrites Host", async ({
  page,
  context,
  identityProvider,
  otherConsole,
}, testInfo) => {
  const certificate = await makeCertificate(testInfo.outputPath("tls"));
  const [proxy, provider] = [await startProxy(certificate, REPORTED), await identityProvider({ certificate })];
  const url = `${proxy.origin}/console/`;
  const settings = { ...provider.settings, CAPSTAN_PUBLIC_URL: url };
  const api = context.request;
  const addresses = async (path: string): Promise<string[]> => {
    const { items } = (await (await api.get(url + path)).json()) as { items: { address: string }[] };
    return items.map(({ address }) => address);
  };

  try {
    const at = await otherConsole({ ...settings, CAPSTAN_OIDC_CA_FILE: certificate.caFile, CAPSTAN_TRUST_PROXY: "true" });
    proxy.forwardTo(at.url);
    provider.serve(url);
    provider.groups.set("dev", ["platform"]);
    await api.post(`${url}api/iam/groups`, { data: { name: "platform", policies: ["CapstanAdmin"] }, failOnStatusCode: true });
    await context.clearCookies();
    const requested: string[] = [];
    page.on("request", (request) => requested.push(request.url()));

    await test.step("single sign-on, with a private CA", async () => {
      await visit(page, url.slice(0, -1));
      await expect(page).toHaveURL(`${url}login`);
      await visit(page, `${url}settings/groups`);
      await signOn(page, "dev");
      await expect(page).toHaveURL(`${url}settings/groups`);
      await hydrated(page);
      const session = (await context.cookies()).find(({ name }) => name === "capstan_session");
      expect(session).toMatchObject({ secure: true, httpOnly: true, sameSite: "Lax", path: "/console/" });
    });

    await test.step("a write from a page, and the stream", async () => {
      await page.getByRole("link", { name: "Create group" }).click();
      await text(page, "Name").fill("from-the-page");
      await button(page.getByRole("dialog"), "Create group").click();
      await expect(page.getByRole("rowheader", { name: "from-the-page" })).toBeVisible();
      // Without Sec-Fetch-Site, only the public URL can vouch for an Origin.
      const create = (name: string, origin: string): Promise<number> =>
        api.post(`${url}api/iam/groups`, { data: { name }, headers: { origin } }).then((answer) => answer.status());
      expect(await create("from-elsewhere", "https://127.0.0.1:1")).toBe(403);
      expect(await create("streamed", proxy.origin)).toBe(201);
      await expect(page.getByRole("rowheader", { name: "streamed" })).toBeVisible();
      await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
    });

    await test.step("the address is the proxy's word, not the caller's", async () => {
      expect(await addresses("api/auth/sessions")).toEqual([REPORTED]);
      expect(await addresses("api/audit?operation=SingleSignOn")).toEqual([REPORTED]);
    });

    await test.step("everything came from under the public URL", () => {
      const fromConsole = requested.filter((it) => !it.startsWith(provider.settings.CAPSTAN_OIDC_ISSUER));
      expect(fromConsole.filter((it) => !it.startsWith(url.slice(0, -1)))).toEqual([]);
      for (const part of [".css", ".js", ".wasm", "api/stream"]) expect(fromConsole.join(" ")).toContain(part);
    });

    await test.step("by default, neither the header nor the CA is trusted", async () => {
      await page.goto("about:blank");
      const wary = await otherConsole(settings);
      proxy.forwardTo(wary.url);
      await context.clearCookies();
      await visit(page, `${url}auth/oidc/start`);
      await expect(page.getByRole("alert")).toContainText("cannot be reached");
      await page.getByLabel("Username").fill("admin");
      await page.getByLabel("Password").fill(wary.password);
      await button(page, "Sign in").click();
      await expect(heading(page)).not.toHaveText("Sign in");
      expect(await addresses("api/auth/sessions")).toEqual(["127.0.0.1", "127.0.0.1"]);
    });
  } finally {
    // Or its stream would log an error once the proxy has gone.
    await page.close();
    await proxy.stop();
  }
});
