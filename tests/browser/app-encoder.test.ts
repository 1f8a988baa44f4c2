// The encoder's download, from a stand-in for its host behind the user's proxy.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { basename, join } from "node:path";
import type { Duplex } from "node:stream";
import { after, test } from "node:test";
import { MODELS, pair } from "./support/app";
import { startChromium } from "./support/chromium";
import { eventually, Privet } from "./support/privet";
import { certify, listen, scratchFolder, Web } from "./support/web";

let finish: () => void = () => undefined;
const finished = new Promise<void>((resolve) => (finish = resolve));
const { root, ...identity } = certify(["huggingface.co"]);
const host = https.createServer(identity, async (request, response) => {
  const file = readFileSync(join(MODELS, "all-MiniLM-L6-v2", basename(request.url ?? "")));
  response.write(file.subarray(0, 5_000_000));
  if (file.length > 5_000_000) await finished;
  response.end(file.subarray(5_000_000));
});
const proxy = http.createServer().on("connect", (_, socket: Duplex) => {
  socket.write("HTTP/1.1 200 OK\r\n\r\n");
  host.emit("connection", socket);
});

// This web's own proxy refuses the host, so the download at the start fails.
const web = await Web.start(["other.example"]);
process.env.PRIVET_MODEL_DIR = scratchFolder();
const privet = await Privet.start({ root, proxyPort: web.proxyPort }, "engines = []", "/opensearch.xml");
const browser = await startChromium(web);
after(() => Promise.all([browser.close(), privet.stop()]));

test("a failed download is tried again through a newly typed proxy, with progress", async () => {
  const page = await browser.newPage();
  await pair(page, privet);
  await page.getByRole("alert").getByText("The language model could not be downloaded").waitFor();
  const again = page.getByRole("button", { name: "Download and continue" });
  await page.getByLabel("Proxy").fill(`http://127.0.0.1:${await listen(proxy)}`);
  await eventually(async () => assert.ok(await again.isDisabled()));
  await page.keyboard.press("Enter");
  await again.click();
  await page.getByRole("heading", { name: "Bring what you have read" }).waitFor();
  await page.getByText(/Downloading the language model: 5 of \d+ MB/).waitFor();
  finish();
  await page.getByRole("progressbar").waitFor({ state: "detached" });
  await eventually(async () => assert.equal((await privet.call("status", {})).profile?.encoder.state, "ready"), 180);
});
