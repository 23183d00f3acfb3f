import type { Browser, Page } from "@playwright/test";

export interface ApiServer {
  url: string;
  token: string;
  ca: string;
}

export interface Settings {
  url: string;
  /** `name=value` of a signed-in session. */
  cookie: string;
  /** One for each page load. */
  queries: string[];
  /** Has a line for each request that the console sends to the API server. */
  auditLog: string;
  apiServer: ApiServer;
}

/** A signed-in page with an empty cache. Closing it closes its context. */
export async function freshPage(browser: Browser, { url, cookie }: Settings): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const split = cookie.indexOf("=");
  await page.context().addCookies([{ url, name: cookie.slice(0, split), value: cookie.slice(split + 1) }]);
  return page;
}

export async function inTime<T>(what: string, work: Promise<T>): Promise<T> {
  const deadline = new Promise<never>((_, reject) => {
    setTimeout(() => {
      reject(new Error(`no sign of ${what} after 30 s`));
    }, 30_000).unref();
  });
  return Promise.race([work, deadline]);
}
