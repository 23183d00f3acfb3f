// The lab and the console, run from the built binaries on loopback.

import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { type Cookie, request } from "@playwright/test";

const START_LIMIT_MS = 60_000;

export interface Lab {
  kubeconfigsDir: string;
  stop: () => Promise<void>;
}

export interface ConsoleAccess {
  /** With the sub-path and a final slash, so that relative URLs stay under it. */
  url: string;
  /** Of user `admin`. */
  password: string;
  /** A session of `admin`. */
  cookies: Cookie[];
}

export interface RunningConsole extends ConsoleAccess {
  stop: () => Promise<void>;
}

function binary(name: string): string {
  return path.resolve(process.env.CAPSTAN_BIN_DIR ?? "dist", name);
}

function hasEnded(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}

async function end(child: ChildProcess): Promise<void> {
  if (hasEnded(child)) return;
  child.kill();
  await once(child, "exit");
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function startLab(): Promise<Lab> {
  const flags = ["--pace", "fast", "--upstream-classes", "--until-stdin-closes"];
  const child = spawn(binary("capstan-lab"), ["up", ...flags], { stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn");
  for await (const line of createInterface(child.stdout)) {
    const { kubeconfigsDir } = JSON.parse(line) as { kubeconfigsDir: string };
    return { kubeconfigsDir, stop: () => end(child) };
  }
  throw new Error("The lab stopped before it was ready.");
}

/** Opens a new session of `admin`. */
export async function signIn(url: string, password: string): Promise<Cookie[]> {
  const api = await request.newContext({ storageState: { cookies: [], origins: [] } });
  await api.post(`${url}api/auth/login`, { data: { username: "admin", password }, failOnStatusCode: true });
  const { cookies } = await api.storageState();
  await api.dispose();
  return cookies;
}

/** Starts a console with a fresh data folder. It inherits no setting, so it can reach only what `settings` name. */
export async function startConsole(settings: Record<string, string>): Promise<RunningConsole> {
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}/console/`;
  const password = randomUUID();
  const dataDir = await mkdtemp(path.join(tmpdir(), "capstan-data-"));
  const env = {
    CAPSTAN_ADDR: address,
    CAPSTAN_PUBLIC_URL: url.slice(0, -1),
    CAPSTAN_DATA_DIR: dataDir,
    CAPSTAN_ADMIN_PASSWORD: password,
    ...settings,
  };
  const child = spawn(binary("capstan"), ["serve"], { env, cwd: dataDir });
  let log = "";
  for (const output of [child.stdout, child.stderr]) output.on("data", (text: Buffer) => (log += text.toString()));
  await once(child, "spawn");
  const stop = async (): Promise<void> => {
    await end(child);
    await rm(dataDir, { recursive: true, force: true });
    // A panic ends only its own request or task, which no test may happen to look at.
    if (log.includes("panicked at")) throw new Error(`The console panicked:\n${log}`);
  };

  try {
    const deadline = Date.now() + START_LIMIT_MS;
    while (!(await fetch(`${url}readyz`).catch(() => undefined))?.ok) {
      if (hasEnded(child) || Date.now() > deadline) throw new Error(`The console did not start:\n${log}`);
      await sleep(50);
    }
    return { url, password, cookies: await signIn(url, password), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
