// A small web on loopback: every `.example` name over HTTP and HTTPS, behind a proxy that refuses all other names.
// Browsers and Privet are pointed at that proxy, so that nothing they do can leave the machine.
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import * as net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { TLSSocket } from "node:tls";
import { identity, issue } from "./certificates";

export interface Reply {
  body: string | Buffer;
  status?: number;
  headers?: http.OutgoingHttpHeaders;
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "privet-test-"));
  process.on("exit", () => {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A process that is ending may still write there. What is left over is no failure of the test.
    }
  });
  return folder;
}

export async function listen(server: net.Server): Promise<number> {
  // Node would close an idle connection after a few seconds, perhaps just as a client uses it again.
  if ("keepAliveTimeout" in server) server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  server.on("connection", (socket) => socket.unref());
  return (server.address() as net.AddressInfo).port;
}

/** From below the ports that the system hands out, so that no other test is given it before it is in use. */
export async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const server = net.createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return freePort();
    throw error;
  }
  await once(server.close(), "close");
  return port;
}

/** A certificate for the hosts, and the file of the root that signed it. */
export function certify(hosts: string[]): { root: string; cert: Buffer; key: Buffer } {
  const folder = scratchFolder();
  const root = issue(folder, "root");
  return {
    root: root.certificate,
    ...identity(
      issue(
        folder,
        "site",
        root,
        hosts.map((host) => `DNS:${host}`),
      ),
    ),
  };
}

export class Web {
  /** By whole address. One without a query also answers for any query. */
  readonly pages = new Map<string, Reply | ((url: URL) => Reply)>();
  readonly requests: { url: string; headers: http.IncomingHttpHeaders }[] = [];
  proxyPort = 0;

  private constructor(readonly root: string) {}

  /** `secure` are the hosts that have a valid certificate. */
  static async start(secure: string[]): Promise<Web> {
    const { root, ...site } = certify(secure);
    const web = new Web(root);
    const answer: http.RequestListener = (request, response) => web.answer(request, response);
    const securePort = await listen(https.createServer(site, answer));
    const proxy = http.createServer(answer).on("connect", (request, browser: Duplex) => {
      browser.on("error", () => browser.destroy());
      if (!request.url?.endsWith(".example:443")) return browser.end("HTTP/1.1 403 Forbidden\r\n\r\n");
      const site = net.connect(securePort, "127.0.0.1").unref();
      site.on("error", () => browser.destroy());
      browser.write("HTTP/1.1 200 OK\r\n\r\n");
      browser.pipe(site).pipe(browser);
    });
    web.proxyPort = await listen(proxy);
    return web;
  }

  private answer(request: http.IncomingMessage, response: http.ServerResponse): void {
    const scheme = request.socket instanceof TLSSocket ? "https" : "http";
    const url = new URL(request.url ?? "/", `${scheme}://${request.headers.host}`);
    this.requests.push({ url: url.href, headers: request.headers });
    const found = this.pages.get(url.href) ?? this.pages.get(url.origin + url.pathname);
    const page = typeof found === "function" ? found(url) : found;
    response.writeHead(page ? (page.status ?? 200) : 404, {
      "content-type": "text/html; charset=utf-8",
      ...page?.headers,
    });
    response.end(page?.body);
  }
}
