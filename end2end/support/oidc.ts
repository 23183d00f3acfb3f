// A real OpenID provider on loopback, with a login page that asks only for a name.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";

import type { Page } from "@playwright/test";
import Provider from "oidc-provider";

import { test as base } from "./index.ts";
import { type Certificate, close, listenOnLoopback } from "./tls.ts";

const LOGIN_PAGE = `<!doctype html><title>Example ID</title><link rel="icon" href="data:,">
<form method="post"><label>Account <input name="account"></label>
<button>Allow</button> <button name="cancel" value="yes">Cancel</button></form>`;

export interface IdentityProvider {
  /** What a console needs to use it. */
  settings: Record<string, string>;
  /** By account. They are read at each sign-in. */
  groups: Map<string, string[]>;
  /** Makes the console at this public URL its client. Until then it answers 503. */
  serve: (consoleUrl: string) => void;
  stop: () => Promise<void>;
}

interface Options {
  certificate?: Certificate;
  /** `localhost` is another site than the console's. */
  host?: "127.0.0.1" | "localhost";
}

async function interact(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method === "GET") return void response.setHeader("content-type", "text/html").end(LOGIN_PAGE);
  const form = new URLSearchParams(await text(request));
  if (form.has("cancel")) {
    return provider.interactionFinished(request, response, { error: "access_denied", error_description: "<b>No</b>" });
  }
  const accountId = `id-${form.get("account")}`;
  const grant = new provider.Grant({ accountId, clientId: "capstan" });
  grant.addOIDCScope("openid profile email");
  return provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

async function startProvider({ certificate, host = "127.0.0.1" }: Options = {}): Promise<IdentityProvider> {
  let handle = (_request: IncomingMessage, response: ServerResponse): void => void response.writeHead(503).end();
  const server = certificate ? https.createServer(certificate) : http.createServer();
  server.on("request", (request: IncomingMessage, response: ServerResponse) => handle(request, response));
  const issuer = `${certificate ? "https" : "http"}://${host}:${await listenOnLoopback(server)}`;
  const [secret, groups] = [randomUUID(), new Map<string, string[]>()];

  const serve = (consoleUrl: string): void => {
    const provider = new Provider(issuer, {
      clients: [{ client_id: "capstan", client_secret: secret, redirect_uris: [`${consoleUrl}auth/oidc/callback`] }],
      jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
      cookies: { keys: [randomUUID()] },
      claims: { profile: ["preferred_username", "groups"], email: ["email"] },
      features: { devInteractions: { enabled: false } },
      pkce: { required: () => true },
      ttl: { IdToken: 1, AccessToken: 60, Grant: 600, Interaction: 600, Session: 600 },
      renderError: (context, { error }) => void (context.body = error),
      findAccount: (_context, sub) => {
        const name = sub.slice("id-".length);
        return { accountId: sub, claims: () => ({ sub, preferred_username: name, groups: groups.get(name) ?? [] }) };
      },
    });
    const callback = provider.callback();
    handle = (request, response) =>
      void (request.url?.startsWith("/interaction/") ? interact(provider, request, response) : callback(request, response));
  };
  const settings = {
    CAPSTAN_OIDC_ISSUER: issuer,
    CAPSTAN_OIDC_CLIENT_ID: "capstan",
    CAPSTAN_OIDC_CLIENT_SECRET: secret,
    CAPSTAN_OIDC_NAME: "Example ID",
  };
  return { settings, groups, serve, stop: () => close(server) };
}

export const test = base.extend<{ identityProvider: typeof startProvider }>({
  identityProvider: async ({}, use) => {
    const started: IdentityProvider[] = [];
    await use(async (options) => {
      const provider = await startProvider(options);
      started.push(provider);
      return provider;
    });
    await Promise.all(started.map((provider) => provider.stop()));
  },
});

export async function leaveForProvider(page: Page): Promise<void> {
  await page.getByRole("link", { name: "Continue with Example ID" }).click();
}

/** From the console's sign-in page. */
export async function signOn(page: Page, account: string): Promise<void> {
  await leaveForProvider(page);
  await page.getByLabel("Account").fill(account);
  await page.getByRole("button", { name: "Allow" }).click();
}
