// Why a search has fewer results than it might.
import type { SearchRequest, SearchView } from "../../api/generated";
import { engineName } from "../engines/names";
import { Card, Icon, Notice, OutsideLink, plainly, useStatus } from "../kit";
import { remember, startSearch } from "./request";

export function Consent({ request }: { request: SearchRequest }) {
  return (
    <Card
      title="Another site opened this search"
      lead="Nothing has been sent or learned. Go on only if you meant to search for this."
    >
      <p>
        <code>{request.query}</code>
      </p>
      <div class="row">
        <button class="primary" onClick={() => startSearch(request, { replace: true })}>
          Search for it
        </button>
        <a class="button" href="/">
          Cancel
        </a>
      </div>
    </Card>
  );
}

export function Concealed({ reveal }: { reveal: () => void }) {
  const isOwner = useStatus().profile !== null;
  return (
    <Notice kind="private">
      <p>
        {isOwner
          ? "This search is hidden, because it seems private or was to leave no trace."
          : "This search is hidden, because a browser that is not paired cannot tell whether it is private."}
      </p>
      <button onClick={reveal}>Show this search</button>
    </Notice>
  );
}

const REMEDIES = {
  no_proxy: ["/settings/privacy", "Set a proxy"],
  local_only: ["/settings/privacy", "Choose what happens to private queries"],
  no_engines: ["/settings/engines", "Choose engines"],
  unpaired: ["/pair", "Pair this browser"],
} as const;

export function Held({ view, request }: { view: SearchView; request: SearchRequest }) {
  const isOwner = useStatus().profile !== null;
  if (view.hold === "ask") {
    return (
      <Notice kind="private">
        <p>This query seems private. Send it as typed, to one engine only?</p>
        <button class="primary" onClick={() => startSearch({ ...request, confirmed: true }, { replace: true })}>
          Send it
        </button>
      </Notice>
    );
  }
  if (view.hold === "no_category") {
    return (
      <Notice>
        <p>None of your engines gives {view.category} to Privet. SearXNG does, and so do Brave and Kagi with a key.</p>
        {isOwner && <a href="/settings/engines">Add an engine</a>}
      </Notice>
    );
  }
  const remedy = view.hold && (isOwner || view.hold === "unpaired") && REMEDIES[view.hold];
  return remedy ? (
    <p>
      <a href={remedy[0]}>{remedy[1]}</a>
    </p>
  ) : null;
}

export function Failures({ view }: { view: SearchView }) {
  const isOwner = useStatus().profile !== null;
  return (
    <>
      {view.failures.map(({ engine, kind, message, own_site }) => (
        <Notice kind="warning">
          <p>
            <strong>{engineName(engine)}</strong> {plainly(message)}.
          </p>
          {own_site && (
            <OutsideLink url={own_site}>
              Search at {engineName(engine)} itself <Icon name="outside" />
            </OutsideLink>
          )}
          {own_site && kind === "blocked" && isOwner && (
            <p class="small whole-line">
              With <a href="/settings/browsers">the extension</a>, Privet orders the results there too.
            </p>
          )}
        </Notice>
      ))}
    </>
  );
}

export function NextEngine({ view, onAsk }: { view: SearchView; onAsk: () => void }) {
  if (!view.next_engine) return null;
  const { engine, reason } = view.next_engine;
  const ask = () => {
    // The button goes, so the first result takes the focus over.
    remember(view.id, { focus: 0 });
    onAsk();
  };
  return (
    <Notice kind="private">
      <p>Only one engine is asked at a time, so that few learn what you searched for. {reason}</p>
      <button class="primary" onClick={ask}>
        Ask {engineName(engine)}
      </button>
    </Notice>
  );
}

/** The user's engines that have this kind of result only at their own sites. */
export function Elsewhere({ view }: { view: SearchView }) {
  if (!view.elsewhere.length) return null;
  return (
    <p class="row small">
      {view.elsewhere.map(({ engine, url }) => (
        <OutsideLink url={url}>
          See {view.category} at {engineName(engine)} <Icon name="outside" />
        </OutsideLink>
      ))}
    </p>
  );
}
