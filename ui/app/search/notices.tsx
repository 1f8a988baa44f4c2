// Why a search has fewer results than it might.
import type { SearchRequest, SearchView } from "../../api/generated";
import { Card, Icon, Notice, OutsideLink, useStatus } from "../kit";
import { startSearch } from "./request";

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
          ? "This search is hidden, because it may be private or was to leave no trace."
          : "This search is hidden, because a browser that is not paired cannot tell whether it is private."}
      </p>
      <button onClick={reveal}>Show this search</button>
    </Notice>
  );
}

const REMEDIES = {
  no_proxy: ["/settings/privacy", "Set a proxy"],
  local_only: ["/settings/privacy", "Change the route for private queries"],
  no_engines: ["/settings/engines", "Choose engines"],
} as const;

export function Held({ view, request }: { view: SearchView; request: SearchRequest }) {
  const isOwner = useStatus().profile !== null;
  if (view.hold === "ask") {
    return (
      <Notice kind="private">
        <p>Send this query as typed, to one engine and with no hint?</p>
        <button class="primary" onClick={() => startSearch({ ...request, confirmed: true }, { replace: true })}>
          Send it
        </button>
      </Notice>
    );
  }
  const remedy = view.hold && isOwner && REMEDIES[view.hold];
  return remedy ? (
    <p>
      <a href={remedy[0]}>{remedy[1]}</a>
    </p>
  ) : null;
}

export function Failures({ view }: { view: SearchView }) {
  return (
    <>
      {view.failures.map(({ engine, message, own_site }) => (
        <Notice kind="warning">
          <p>
            <strong>{engine}</strong> {message}
          </p>
          {own_site && (
            <OutsideLink url={own_site}>
              Search at {engine} itself <Icon name="outside" />
            </OutsideLink>
          )}
        </Notice>
      ))}
    </>
  );
}
