// A private CA with a certificate for loopback, and a proxy that ends TLS in front of a console.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile } from "node:fs/promises";
import { request, type Server } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { promisify } from "node:util";

export interface Certificate {
  key: Buffer;
  cert: Buffer;
  caFile: string;
}

export interface Proxy {
  origin: string;
  forwardTo: (url: string) => void;
  stop: () => Promise<void>;
}

export async function openssl(folder: string, args: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  return (await promisify(execFile)("openssl", args.split(" "), { cwd: folder })).stdout;
}

export async function makeCertificate(folder: string): Promise<Certificate> {
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1";
  const forLoopback = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  await openssl(folder, `${request} -subj /CN=ca -keyout ca.key -out ca.pem -addext basicConstraints=CA:TRUE`);
  await openssl(folder, `${request} -subj /CN=leaf -keyout leaf.key -out leaf.pem -CA ca.pem -CAkey ca.key ${forLoopback}`);
  const [key, cert] = await Promise.all(["leaf.key", "leaf.pem"].map((name) => readFile(path.join(folder, name))));
  return { key, cert, caFile: path.join(folder, "ca.pem") };
}

/** Returns the port. */
export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

export async function close(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  server.closeAllConnections();
  await closed;
}

/** Like nginx by default, it replaces Host with the console's own, and appends to X-Forwarded-For. */
export async function startProxy(certificate: Certificate, reportedAddress: string): Promise<Proxy> {
  let target: URL;
  const server = createServer(certificate, (incoming, outgoing) => {
    const forwarded = [incoming.headers["x-forwarded-for"] ?? [], reportedAddress].flat().join(", ");
    const headers = { ...incoming.headers, host: target.host, "x-forwarded-for": forwarded };
    const upstream = request(target, { method: incoming.method, path: incoming.url, headers }, (answer) => {
      answer.on("error", () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    incoming.pipe(upstream.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => upstream.destroy());
  });
  const origin = `https://127.0.0.1:${await listenOnLoopback(server)}`;
  return { origin, forwardTo: (url) => void (target = new URL(url)), stop: () => close(server) };
}
