// Reads and writes a supervisor of the lab behind the console's back.

import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";

import { site } from "./setup.ts";

export function kubeconfigOf(supervisor: string): string {
  return path.join(site().kubeconfigsDir, `${supervisor}.yaml`);
}

/** Returns what kubectl printed. `input` is sent as JSON, for `-f -`. */
export async function kubectl(supervisor: string, args: string[], input?: object): Promise<string> {
  const cacheDir = path.join(site().kubeconfigsDir, "..", "kubectl-cache");
  const flags = ["--kubeconfig", kubeconfigOf(supervisor), "--cache-dir", cacheDir];
  const run = promisify(execFile)("kubectl", [...flags, ...args]);
  run.child.stdin?.end(input && JSON.stringify(input));
  return (await run).stdout;
}
