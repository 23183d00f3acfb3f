// Pauses and resumes a cluster that is on screen, and times the page against a bare watch of the same write.
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import { type ApiServer, freshPage, inTime, type Settings } from "./session.ts";

type Writes = Record<"writeToScreen" | "bareWatch", number[]>;
type Expecting = Window & { benchShown?: Promise<number> };

interface Cluster {
  metadata: { resourceVersion: string };
  spec: { paused?: boolean };
}

const WRITES = 30;

export async function measureWrites(browser: Browser, settings: Settings): Promise<Writes> {
  const page = await freshPage(browser, settings);
  await page.goto(`${settings.url}/?sort=name`);
  await page.locator("html[data-hydrated]").waitFor({ state: "attached" });
  const id = await page.locator('tr[data-cluster][data-health="healthy"]').first().getAttribute("data-cluster");
  const [, namespace, name] = id?.split("/") ?? [];
  if (id === null || namespace === undefined || name === undefined) throw new Error("a row has no cluster's name");

  const clusters = `/apis/cluster.x-k8s.io/v1beta2/namespaces/${namespace}/clusters`;
  const write = async (paused: boolean): Promise<Cluster> =>
    (await json(await send(settings.apiServer, `${clusters}/${name}`, { spec: { paused } }))) as Cluster;
  const { resourceVersion } = (await write(false)).metadata;
  const query = `watch=true&fieldSelector=metadata.name%3D${name}&resourceVersion=${resourceVersion}`;
  const watch = await send(settings.apiServer, `${clusters}?${query}`);
  const events = createInterface(watch)[Symbol.asyncIterator]();
  const watched = async (paused: boolean): Promise<number> => {
    for (;;) {
      const event = await events.next();
      if (event.done === true) throw new Error("the bare watch has ended");
      if ((JSON.parse(event.value) as { object: Cluster }).object.spec.paused === paused) return now();
    }
  };

  const writes: Writes = { writeToScreen: [], bareWatch: [] };
  for (let turn = 0; turn < WRITES; turn++) {
    const paused = turn % 2 === 0;
    await page.evaluate(expectRow, { id, paused });
    // Uneven, so that the writes keep step neither with the fleet's other changes nor with the frames.
    await sleep(300 + ((turn * 37) % 100));
    const started = now();
    const [seen] = await inTime("the write", Promise.all([watched(paused), write(paused)]));
    const shown = await inTime("the write on screen", page.evaluate(() => (window as Expecting).benchShown));
    if (shown === undefined) throw new Error("the page was loaded anew");
    writes.bareWatch.push(seen - started);
    writes.writeToScreen.push(shown - started);
  }
  watch.destroy();
  await page.close();
  return writes;
}

/** The wall clock in fractions of a millisecond, which the page reads the same way. */
function now(): number {
  return performance.timeOrigin + performance.now();
}

/** Runs in the page. Notes the time of the first frame in which the row has changed. */
function expectRow({ id, paused }: { id: string; paused: boolean }): void {
  (window as Expecting).benchShown = new Promise<number>((resolve) => {
    const observer = new MutationObserver(() => {
      const health = document.querySelector(`tr[data-cluster="${id}"]`)?.getAttribute("data-health");
      if (!health || (health === "paused") !== paused) return;
      observer.disconnect();
      requestAnimationFrame(() => {
        resolve(performance.timeOrigin + performance.now());
      });
    });
    observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-health"] });
  });
}

/** A GET, or a merge patch when there is one. */
async function send({ url, token, ca }: ApiServer, path: string, patch?: object): Promise<IncomingMessage> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/merge-patch+json" };
  const sent = request(url + path, { method: patch ? "PATCH" : "GET", headers, ca }).end(JSON.stringify(patch));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`the API server answered ${String(response.statusCode)}`);
  return response;
}
