import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Empty, messageOf, Notice, Page, refresh, useLocation, useOnHide, useStatus } from "../kit";
import { Overlays } from "../kit/overlays";
import { loadStatus, revision, status } from "../kit/state";
import { Header, Links } from "./Header";
import { Pair } from "./Pair";
import { SCREENS, SETTINGS } from "./routes";
import { Troubles } from "./Troubles";
import { useSearchEngineOffer } from "./useSearchEngineOffer";

const BUSY_POLL_MS = 2000;

/** Follows the status, polling only while something in it is under way. */
function useStatusError() {
  const [error, setError] = useState<string>();
  const current = status.use();
  const load = () =>
    loadStatus().then(
      () => setError(undefined),
      (error) => setError(messageOf(error)),
    );
  useEffect(() => void load(), [revision.use()]);
  useEffect(() => {
    const { encoder, pages } = current?.profile ?? {};
    if (encoder?.state !== "downloading" && !(encoder?.state === "ready" && pages?.pending)) return;
    const timer = setTimeout(load, BUSY_POLL_MS);
    return () => clearTimeout(timer);
  }, [current]);
  return error;
}

export function App() {
  const error = useStatusError();
  const current = status.use();
  const known = current !== undefined;
  useSearchEngineOffer(current?.profile?.suggestion_key);
  const place = useLocation();
  const main = useRef<HTMLElement>(null);
  // A screen reader starts at the new screen, unless that has put the focus somewhere itself.
  useLayoutEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [place]);
  return (
    <>
      {known && <Header />}
      <main ref={main} tabIndex={-1} class="stack">
        {error && (
          <Notice kind="error">
            <p>{error}</p>
            <button onClick={refresh}>Try again</button>
          </Notice>
        )}
        {known && <Troubles />}
        {known && <Screen />}
      </main>
      <Overlays />
    </>
  );
}

function Screen() {
  const { pathname } = useLocation();
  const { profile } = useStatus();
  const [hidings, setHidings] = useState(0);
  useOnHide(() => setHidings((count) => count + 1));
  const route = pathname === "/settings" ? SETTINGS[0] : [...SCREENS, ...SETTINGS].find(({ path }) => path === pathname);
  if (pathname === "/pair" || (route && !route.forGuests && !profile)) return <Pair />;
  if (!route) {
    return (
      <Page title="Nothing here">
        <Empty>
          Privet has no such page. <a href="/">Go to the search</a>.
        </Empty>
      </Page>
    );
  }
  if (!SETTINGS.includes(route)) return <route.view key={route.clearsOnHide && hidings} />;
  return (
    <div class="settings">
      <nav aria-label="Settings">
        <Links routes={SETTINGS} />
      </nav>
      <route.view />
    </div>
  );
}
