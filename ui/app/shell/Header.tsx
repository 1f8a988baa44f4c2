import { act, call, Icon, useLocation, useShowPrivate, useStatus } from "../kit";
import { dismissToast } from "../kit/actions";
import { showPrivate } from "../kit/state";
import { type Route, SCREENS, SETTINGS } from "./routes";

export function hidePrivate() {
  showPrivate.set(false);
  dismissToast();
}

export function Links({ routes }: { routes: Route[] }) {
  const { pathname } = useLocation();
  const here = pathname === "/search" ? "/" : pathname;
  return (
    <>
      {routes.map(
        ({ path, name }) =>
          name && (
            <a href={path} aria-current={path === here ? "page" : undefined}>
              {name}
            </a>
          ),
      )}
    </>
  );
}

export function Header() {
  const { profile } = useStatus();
  const { pathname } = useLocation();
  return (
    <header class="top">
      <div>
        <button class="skip" onClick={() => document.querySelector("main")?.focus()}>
          Skip to content
        </button>
        <a class="brand" href="/">
          <img src="/assets/icon.svg" alt="" width={26} height={26} />
          Privet
        </a>
        {profile && (profile.setup_done || pathname !== "/") && (
          <nav aria-label="Main">
            <Links routes={SCREENS} />
            <a href={SETTINGS[0]?.path} aria-current={pathname.startsWith("/settings") ? "true" : undefined}>
              Settings
            </a>
          </nav>
        )}
        <div class="row top-tools">
          {profile ? (
            <Tools />
          ) : (
            <a class="button" href="/pair">
              Pair this browser
            </a>
          )}
        </div>
      </div>
    </header>
  );
}

function Tools() {
  const { paused } = useStatus();
  const showing = useShowPrivate();
  const done = paused ? "Privet is learning again." : "Paused. Nothing that you search or read is learned.";
  return (
    <>
      <button
        class={paused ? "quiet paused" : "quiet"}
        onClick={() => act(() => call("pause", { paused: !paused }), done)}
      >
        <Icon name="pause" />
        <span>
          {paused ? "Resume" : "Pause"}
          <span class="unseen-on-phones"> learning</span>
        </span>
      </button>
      {showing && (
        <a class="button quiet unseen-on-phones" href="/history/private">
          Review
        </a>
      )}
      <button class={showing ? "showing" : undefined} onClick={() => (showing ? hidePrivate() : showPrivate.set(true))}>
        <Icon name={showing ? "eye" : "lock"} />
        {showing ? "Hide private" : "Show private"}
      </button>
    </>
  );
}
