// A TCP relay on loopback, to cut a connection without stopping the server behind it.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export interface Relay {
  port: number;
  /** Drops every connection, and refuses new ones until `restore`. */
  cut: () => void;
  restore: () => void;
}

export async function startRelay(targetPort: number): Promise<Relay> {
  const sockets = new Set<Socket>();
  const server = createServer((client) => {
    const target = connect(targetPort, "127.0.0.1");
    for (const [from, to] of [
      [client, target],
      [target, client],
    ]) {
      sockets.add(from.on("error", () => to.destroy()).on("close", () => sockets.delete(from)));
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  const cut = (): void => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port, cut, restore: () => void server.listen(port, "127.0.0.1") };
}
