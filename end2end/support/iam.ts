// Users with just the grants that a test needs, and pages on which they are signed in.

import { randomUUID } from "node:crypto";

import { type APIRequestContext, type Page, request } from "@playwright/test";

import type { ConsoleAccess } from "./servers.ts";

export interface Statement {
  effect: "Allow" | "Deny";
  actions: string[];
  resources: string[];
}

export interface User {
  username: string;
  password: string;
}

export function allow(actions: string[], ...resources: string[]): Statement {
  return { effect: "Allow", actions, resources: resources.length > 0 ? resources : ["*"] };
}

/** Calls the API as `admin`, and fails on a refusal. `path` starts with "api/". */
export async function asAdmin<T>(at: ConsoleAccess, method: string, path: string, data: object | null = null): Promise<T> {
  const api = await request.newContext({ storageState: { cookies: at.cookies, origins: [] } });
  try {
    const headers = { "content-type": "application/json" };
    const answer = await api.fetch(at.url + path, { method, headers, data: data ?? undefined });
    if (!answer.ok()) throw new Error(`${method} ${path}: ${answer.status()} ${await answer.text()}`);
    return (await answer.json()) as T;
  } finally {
    await api.dispose();
  }
}

/** `grants` are names of policies, and statements, which become a policy named as the user is. */
export async function makeUser(at: ConsoleAccess, username: string, grants: (Statement | string)[]): Promise<User> {
  const statements = grants.filter((grant) => typeof grant !== "string");
  const policies = grants.filter((grant) => typeof grant === "string");
  if (statements.length > 0) {
    await asAdmin(at, "POST", "api/iam/policies", { name: username, statements });
    policies.push(username);
  }
  const user = { username, password: randomUUID() };
  await asAdmin(at, "POST", "api/iam/users", { ...user, policies });
  return user;
}

/** Gives a browser context, or a client of the API, a session of this user. */
export async function signInAs(client: APIRequestContext, at: ConsoleAccess, user: User): Promise<void> {
  await client.post(`${at.url}api/auth/login`, { data: user, failOnStatusCode: true });
}

/** A page in a browser context of its own. `at` is the run's console unless given. */
export type PageOf = (user: User, at?: ConsoleAccess) => Promise<Page>;
