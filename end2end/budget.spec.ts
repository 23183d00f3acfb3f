import type { Request } from "@playwright/test";

import { expect, test, visit } from "./support/index.ts";

const BUDGET_BYTES = 550_000;

// Only a release build is small enough.
test("a first visit to the fleet page downloads at most 550 KB", async ({ page }) => {
  const requests: Request[] = [];
  page.on("request", (request) => request.resourceType() !== "eventsource" && requests.push(request));
  const stream = page.waitForResponse((response) => response.request().resourceType() === "eventsource");
  await visit(page, "./");
  await stream;

  const onTheWire = async (request: Request): Promise<[string, number]> => {
    const { responseHeadersSize, responseBodySize } = await request.sizes();
    return [new URL(request.url()).pathname, responseHeadersSize + responseBodySize];
  };
  const sizes = await Promise.all(requests.map(onTheWire));
  expect(sizes.filter(([path, bytes]) => path.endsWith(".wasm") && bytes > 50_000)).not.toEqual([]);
  const total = sizes.reduce((sum, [, bytes]) => sum + bytes, 0);
  expect(total, sizes.map((entry) => entry.join(" ")).join("\n")).toBeLessThanOrEqual(BUDGET_BYTES);
});
