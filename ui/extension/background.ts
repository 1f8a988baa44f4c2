// Holds the credential, and checks who is asking. A content script can speak only of its own page.
import type { Api } from "../api/generated";
import { COMMANDS } from "./commands";
import { type Held, held, keep, withReport } from "./held";
import type { Invitation } from "./invitation";
import { Away, call, isKnownAt, isPaired, pair, reach } from "./link";
import type { Answer, FromPage, Message, Status } from "./messages";
import { isPauseDue, notePause, tellPauses } from "./pauses";
import { dropTrail, noteAddress, wholeReferrer } from "./trail";

type Sender = chrome.runtime.MessageSender;

const RETRY = "retry";

let last: Promise<unknown> = Promise.resolve();

/** For work that reads and then writes what is stored. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = last.then(work);
  last = done.catch(() => undefined);
  return done;
}

/** Hands reports over, oldest first, and keeps those that Privet was not there for. Unpaired, it drops them. */
async function deliver(report?: Held): Promise<void> {
  const waiting = report ? withReport(await held(), report) : await held();
  for (let next; (next = waiting[0]); waiting.shift()) {
    const failure = await call("from_page_reading", next).catch((error: unknown) => error);
    if (failure instanceof Away) break;
  }
  await keep(waiting);
  if (await isPauseDue()) await notePause(true);
  if (!waiting.length && (await tellPauses())) await chrome.alarms.clear(RETRY);
  else if (!(await chrome.alarms.get(RETRY))) await chrome.alarms.create(RETRY, { periodInMinutes: 1 });
}

async function answerPage({ name, url, input }: FromPage, sender: Sender): Promise<unknown> {
  const isOwn = sender.frameId === 0 && new URL(url).origin === new URL(sender.url ?? "").origin;
  if (!isOwn || sender.tab?.incognito || !/^from_page_\w+$/.test(name)) throw new Error("A page cannot ask that.");
  const request = { url, via: "extension", input };
  if (name !== "from_page_reading") return call(name as keyof Api, request as never);
  return inTurn(async () => {
    if (await isPauseDue()) return deliver();
    const { content } = (request as Held).input;
    if (content) content.referrer = await wholeReferrer(sender.tab?.id, content.referrer);
    await deliver(request as Held);
  });
}

async function status(): Promise<Status> {
  await inTurn(deliver);
  return { ...(await reach()), held: (await held()).length, paused: await isPauseDue() };
}

/** What was recorded under a credential is delivered only while that credential is good. */
async function pairAgain(invitation: Invitation): Promise<void> {
  const isSamePrivet = await isKnownAt(invitation.port);
  await pair(invitation);
  if (!isSamePrivet) await chrome.storage.session.clear();
}

async function pause(paused: boolean): Promise<void> {
  await notePause(paused);
  if (!paused)
    await call("pause", { paused }).catch((error: unknown) => (error instanceof Away ? null : Promise.reject(error)));
  await deliver();
}

async function answer(message: Message, sender: Sender): Promise<unknown> {
  if (message.kind === "from_page") return answerPage(message, sender);
  if (message.kind === "is_open") return (await reach()).link === "open";
  // Chromium gives a frame in a page an address that changes with each start, so the scheme is compared.
  if (!sender.url?.startsWith(location.protocol)) throw new Error("A page cannot ask that.");
  switch (message.kind) {
    case "call":
      return call(message.name, message.input as never);
    case "pair":
      return inTurn(() => pairAgain(message.invitation));
    case "status":
      return status();
    case "tab_address":
      return sender.tab?.url;
    case "pause":
      return inTurn(() => pause(message.paused));
    case "discard":
      return inTurn(() => keep([]));
  }
}

function command(id: string | number, tab?: chrome.tabs.Tab): void {
  // Browsers' own pages have no content script to receive it.
  if (tab?.id !== undefined) chrome.tabs.sendMessage(tab.id, id, { frameId: 0 }).catch(() => undefined);
}

function addMenus(): void {
  chrome.contextMenus.removeAll(() => {
    for (const { id, title } of COMMANDS) {
      chrome.contextMenus.create({
        id,
        title,
        contexts: ["page", "selection", "link"],
        documentUrlPatterns: ["*://*/*"],
      });
    }
  });
}

chrome.runtime.onMessage.addListener((message, sender, reply: (answer: Answer) => void) => {
  answer(message, sender).then(
    (value) => reply({ value }),
    (error: Error) => reply({ error: error.message }),
  );
  return true;
});
chrome.tabs.onUpdated.addListener(
  (id, { url }, tab) => url && void inTurn(async () => (await isPaired()) && noteAddress(id, url, tab.openerTabId)),
);
chrome.tabs.onRemoved.addListener((id) => void inTurn(() => dropTrail(id)));
chrome.alarms.onAlarm.addListener(() => void inTurn(deliver));
chrome.commands.onCommand.addListener(command);
chrome.contextMenus.onClicked.addListener(({ menuItemId }, tab) => command(menuItemId, tab));
chrome.runtime.onInstalled.addListener(addMenus);
chrome.runtime.onStartup.addListener(addMenus);
