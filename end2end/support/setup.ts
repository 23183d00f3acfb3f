// Starts one lab and one console for the whole run.

import { expect, request } from "@playwright/test";

import { type ConsoleAccess, startConsole, startLab } from "./servers.ts";

export interface Site extends ConsoleAccess {
  kubeconfigsDir: string;
}

/** The run's console and lab. */
export function site(): Site {
  return JSON.parse(process.env.CAPSTAN_TEST_SITE ?? "") as Site;
}

async function waitForIndex({ url, cookies }: ConsoleAccess): Promise<void> {
  const api = await request.newContext({ storageState: { cookies, origins: [] } });
  const settled = async (): Promise<string[]> => {
    const answer = await api.get(`${url}api/supervisors`);
    const { items } = (await answer.json()) as { items: { name: string; state: string; indexed: boolean }[] };
    return items.filter(({ state, indexed }) => indexed || state === "unreachable").map(({ name }) => name);
  };
  await expect.poll(settled, { timeout: 60_000 }).toHaveLength(3);
  await api.dispose();
}

export default async function setup(): Promise<() => Promise<void>> {
  const lab = await startLab();
  const running = await startConsole({ KUBECONFIGS_DIR: lab.kubeconfigsDir });
  const stop = (): Promise<void> => running.stop().finally(lab.stop);
  await waitForIndex(running).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  process.env.CAPSTAN_TEST_SITE = JSON.stringify({ ...running, kubeconfigsDir: lab.kubeconfigsDir });
  return stop;
}
