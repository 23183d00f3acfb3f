// Loads the fleet page with an empty cache, taking turns with the same HTML served as a file.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";
import { freshPage, inTime, type Settings } from "./session.ts";

type Loads = Record<"onScreen" | "hydrated" | "staticPage" | "downloadKb" | "apiRequests", number[]>;
/** Milliseconds since the navigation began. */
type Marks = Record<"onScreen" | "hydrated", Promise<number>>;
type Marked = Window & { benchMarks?: Marks };

interface StaticFile {
  type: string;
  body: Buffer;
}

/** Time for whatever the page fetches once it is hydrated. */
const SETTLE_MS = 400;

export async function measureLoads(browser: Browser, settings: Settings): Promise<Loads> {
  const loads: Loads = { onScreen: [], hydrated: [], staticPage: [], downloadKb: [], apiRequests: [] };
  const files = new Map<string, StaticFile>();
  const server = createServer((request, response) => {
    const file = files.get(request.url ?? "");
    response.writeHead(file ? 200 : 404, { "content-type": file?.type ?? "text/plain" }).end(file?.body);
  }).listen(0, "127.0.0.1");
  server.unref();
  await once(server, "listening");
  const staticUrl = `http://127.0.0.1:${String((server.address() as AddressInfo).port)}/`;
  const apiRequests = async (): Promise<number> => (await readFile(settings.auditLog, "utf8")).split("\n").length;

  for (const query of settings.queries) {
    const page = await markedPage(browser, settings);
    const before = await apiRequests();
    const response = await page.goto(`${settings.url}/?${query}`, { waitUntil: "commit" });
    if (!response?.ok()) throw new Error(`the fleet page answered ${String(response?.status())}`);
    loads.onScreen.push(await mark(page, "onScreen"));
    loads.hydrated.push(await mark(page, "hydrated"));
    await sleep(SETTLE_MS);
    loads.apiRequests.push((await apiRequests()) - before);
    const transfers = await page.evaluate(listTransfers);
    loads.downloadKb.push(transfers.reduce((sum, { bytes }) => sum + bytes, 0) / 1000);

    const html = withoutScripts(await response.text());
    await page.close();
    files.set("/", { type: "text/html; charset=utf-8", body: Buffer.from(html) });
    for (const { path } of transfers.filter(({ path }) => /\.(css|svg|woff2|png|ico)(\?|$)/.test(path))) {
      if (!files.has(path)) files.set(path, await copy(settings.url + path));
    }
    const twin = await markedPage(browser, settings);
    await twin.goto(staticUrl, { waitUntil: "commit" });
    loads.staticPage.push(await mark(twin, "onScreen"));
    await twin.close();
  }
  // The first turn only warms the browser up.
  for (const samples of Object.values(loads)) samples.shift();
  return loads;
}

async function markedPage(browser: Browser, settings: Settings): Promise<Page> {
  const page = await freshPage(browser, settings);
  await page.addInitScript(installMarks);
  return page;
}

/** Runs in the page. No frame is drawn before the stylesheet has arrived, so the first one with rows shows them. */
function installMarks(): void {
  const onScreen = new Promise<number>((resolve) => {
    const look = (): void => {
      const shown = document.querySelector("[data-health-counts]") && document.querySelector("tr[data-cluster]");
      if (shown) resolve(performance.now());
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  });
  const hydrated = new Promise<number>((resolve) => {
    new MutationObserver(() => {
      resolve(performance.now());
    }).observe(document, { subtree: true, attributeFilter: ["data-hydrated"] });
  });
  (window as Marked).benchMarks = { onScreen, hydrated };
}

async function mark(page: Page, name: keyof Marks): Promise<number> {
  const time = await inTime(name, page.evaluate((key) => (window as Marked).benchMarks?.[key], name));
  if (time === undefined) throw new Error("the page has no marks");
  return time;
}

/** Runs in the page. Sizes are as sent, compressed. */
function listTransfers(): { path: string; bytes: number }[] {
  const entries = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
  return (entries as PerformanceResourceTiming[]).map(({ name, transferSize }) => {
    const { pathname, search } = new URL(name);
    return { path: pathname + search, bytes: transferSize };
  });
}

function withoutScripts(html: string): string {
  const fetchesCode = (link: string): boolean => /modulepreload|as="?(fetch|script)/.test(link);
  const markup = html.replace(/<script\b.*?<\/script>/gs, "");
  return markup.replace(/<link\b[^>]*>/g, (link) => (fetchesCode(link) ? "" : link));
}

async function copy(url: string): Promise<StaticFile> {
  const response = await fetch(url);
  return { type: response.headers.get("content-type") ?? "", body: Buffer.from(await response.arrayBuffer()) };
}
