import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { PageChoiceKind, PageInFront, PageStatus } from "../api/generated";
import { invitationIn } from "./invitation";
import { ask, call, type Status } from "./messages";
import "./popup.css";
import { chooseFor } from "./results/preferences";
import { HAS_PANEL } from "./results/watch";

type Act = (work: () => Promise<unknown>) => void;

interface Seen extends Status {
  url: string;
  windowId: number;
  app?: PageStatus;
  /** Missing where the page has no content script. */
  hasPanel?: boolean;
}

async function look(): Promise<Seen> {
  const [[tab], status] = await Promise.all([
    chrome.tabs.query({ active: true, currentWindow: true }),
    ask<Status>({ kind: "status" }),
  ]);
  const url = tab?.url ?? "";
  const app = status.link === "open" ? await call("page_status", { url }) : undefined;
  const hasPanel = tab?.id && (await chrome.tabs.sendMessage(tab.id, HAS_PANEL, { frameId: 0 }).catch(() => undefined));
  return { ...status, url, windowId: tab?.windowId ?? chrome.windows.WINDOW_ID_CURRENT, app, hasPanel };
}

/** Pairs as soon as the field holds a whole code. */
function Pairing({ act, onPaired }: { act: Act; onPaired: () => void }) {
  const pair = (typed: string) =>
    act(async () => {
      const invitation = invitationIn(typed);
      if (!invitation) throw new Error("A pairing code has eight letters and digits, such as ABCD-2345.");
      await ask({ kind: "pair", invitation });
      onPaired();
    });
  return (
    <div class="stack tight">
      <label class="field">
        <span>Pairing code or link</span>
        <input
          autofocus
          autocomplete="off"
          spellcheck={false}
          placeholder="ABCD-2345"
          onInput={({ currentTarget: { value } }) => invitationIn(value) && pair(value)}
          onKeyDown={({ key, currentTarget }) => key === "Enter" && pair(currentTarget.value)}
        />
      </label>
      <p class="small muted">
        Paste it from Settings › Browsers in Privet’s window. If you have changed Privet’s port, paste the link.
      </p>
    </div>
  );
}

function topicOf(page: PageInFront): string {
  if (page.never_learned) return "Not learned from";
  if (page.private || page.kept_private) return "Private";
  return page.topic?.replaceAll("/", " › ") ?? (page.was_read ? "No topic found" : "Not read yet");
}

function ThisPage({ url, page, act }: { url: string; page: PageInFront; act: Act }) {
  const box = (choice: PageChoiceKind, on: boolean) => (
    <input type="checkbox" checked={on} onChange={() => act(() => call("choose_for_page", { url, choice, on: !on }))} />
  );
  return (
    <section class="card stack tight">
      <div>
        <small>{page.site}</small>
        <h2>{topicOf(page)}</h2>
      </div>
      <label class="option">{box("keep_private", page.kept_private)} Keep this page private</label>
      <label class="option">{box("never_learn", page.never_learned)} Never learn from this site</label>
      {page.site_is_private && (
        <small>This whole site is private. To change that, open Topics in Privet’s window.</small>
      )}
    </section>
  );
}

function PanelChoice({ url, isOn, act }: { url: string; isOn: boolean; act: Act }) {
  return (
    <label class="option">
      <input type="checkbox" checked={isOn} onChange={() => act(() => chooseFor(new URL(url), !isOn))} /> Show this
      site’s search results in Privet’s order
    </label>
  );
}

function Waiting({ held, act }: { held: number; act: Act }) {
  return (
    <p>
      {held === 1 ? "1 visit waits" : `${held} visits wait`} for it, for up to a day.{" "}
      <button onClick={() => act(() => ask({ kind: "discard" }))}>Discard</button>
    </p>
  );
}

/** Must run within the click. */
function openPanel(windowId: number): void {
  const firefox = chrome as unknown as { sidebarAction?: { open(): void } };
  if (firefox.sidebarAction) firefox.sidebarAction.open();
  else void chrome.sidePanel.open({ windowId });
}

function Popup() {
  const [seen, setSeen] = useState<Seen>();
  const [problem, setProblem] = useState("");
  const [isJustPaired, setJustPaired] = useState(false);
  const act: Act = (work) => {
    const refresh = () => look().then(setSeen);
    setProblem("");
    work()
      .finally(refresh)
      .catch((error: Error) => setProblem(error.message));
  };
  useEffect(() => act(async () => undefined), []);
  const paused = seen?.paused || seen?.app?.paused;
  const isPaired = seen?.link === "open" || seen?.link === "closed";
  return (
    <main class="stack">
      <header class="row">
        <img src="icons/48.png" alt="" />
        <h1 class="grow">Privet</h1>
        {isPaired && (
          <button onClick={() => act(() => ask({ kind: "pause", paused: !paused }))}>
            {paused ? "Resume" : "Pause"}
          </button>
        )}
      </header>
      {isJustPaired && isPaired && <p role="status">This browser is paired.</p>}
      {paused && (
        <p class="notice warning" role="status">
          Learning is paused.
        </p>
      )}
      {seen?.link === "closed" && <p>Privet is not running.</p>}
      {seen?.link === "stranger" && (
        <p>
          Another program has taken Privet’s place, or this is another Privet, so nothing is sent to it. Start your
          Privet, or pair again.
        </p>
      )}
      {!!seen?.held && <Waiting held={seen.held} act={act} />}
      {seen?.app?.page && <ThisPage url={seen.url} page={seen.app.page} act={act} />}
      {isPaired && seen.hasPanel !== undefined && <PanelChoice url={seen.url} isOn={seen.hasPanel} act={act} />}
      {seen && !isPaired && <Pairing act={act} onPaired={() => setJustPaired(true)} />}
      {seen?.link === "closed" && (
        <details>
          <summary>Pair again</summary>
          <Pairing act={act} onPaired={() => setJustPaired(true)} />
        </details>
      )}
      {problem && (
        <p class="notice error" role="alert">
          {problem}
        </p>
      )}
      {seen?.origin && (
        <footer class="row spread">
          <button onClick={() => openPanel(seen.windowId)}>Recommendations</button>
          <a href={seen.origin} target="_blank" rel="noreferrer">
            Open Privet
          </a>
        </footer>
      )}
    </main>
  );
}

render(<Popup />, document.body);
