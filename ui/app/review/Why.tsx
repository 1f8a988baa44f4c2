// Why something is private or doubtful, and the answer "This isn't private".
import { useState } from "preact/hooks";
import type { Explanation, Matter, SearchRequest, SearchView } from "../../api/generated";
import { act, ask, call, count, Dialog, Loaded, Notice, undoChoices, useCall } from "../kit";
import { startSearch } from "../search/request";

export const notPrivate = (matter: Matter, whole_site = false) =>
  act(
    () => call("not_private", { matter, whole_site }),
    `${whole_site ? "The site" : "query" in matter ? "This search" : "It"} is no longer private.`,
    undoChoices,
  );

async function clearSite(matter: Matter, { site, private_on_site }: Explanation): Promise<boolean> {
  const agreed = await ask({
    title: `Nothing on ${site} is private?`,
    text: `It has ${count(private_on_site, "private page")} now. Its pages, and those that you read there later, will be shown, and can affect what is sent or shared, whatever they seem to be about. Topics that you make private later still apply.`,
    action: "Nothing there is private",
  });
  return agreed && notPrivate(matter, true);
}

export function WhyDialog({ matter, onClose }: { matter: Matter; onClose: () => void }) {
  const explained = useCall("why_private", matter);
  const standing = explained.data?.standing;
  return (
    <Dialog title={standing === "doubtful" ? "Why it may be private" : "Why it is private"} onClose={onClose}>
      <Loaded of={explained}>
        {(found) => (
          <>
            <p>{found.why}</p>
            <p class="small muted">
              {standing === "private" && "It stays off the screen, and changes nothing that is sent."}
              {standing === "doubtful" && "It is shown, but changes nothing that is sent or shared."}
              {standing !== "private" && standing !== "doubtful" && "Only the way that you came to it was private."}
              {"text" in matter && matter.text && " Your answer holds for the whole page that it is on."}
            </p>
            <div class="row end">
              {found.can_be_cleared && found.site && (
                <button onClick={async () => (await clearSite(matter, found)) && onClose()}>
                  Nothing on {found.site} is private…
                </button>
              )}
              {(found.can_be_cleared || standing !== "doubtful") && (
                <button class="primary" onClick={() => (onClose(), notPrivate(matter))}>
                  This isn’t private
                </button>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

/** The badge of a private thing, which opens the reason. `text` has words that are judged apart from their page. */
export function PrivateBadge({ url, text }: { url: string; text?: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="badge private why" title="See why" onClick={() => setOpen(true)}>
        Private · why?
      </button>
      {isOpen && <WhyDialog matter={{ url, text }} onClose={() => setOpen(false)} />}
    </>
  );
}

/** Beside a search that took the private route. */
export function WhyThisQuery({ view, request }: { view: SearchView; request: SearchRequest }) {
  const matter = { query: view.query };
  // The results may give the query away, so it is asked again when that changes.
  const found = useCall("why_private", view.done || view.is_private ? matter : null).data;
  // A search that left no trace has not kept what its results showed.
  const isByResults = view.is_private && view.no_trace && view.pages.some((page) => page.length > 0);
  if (!found || !(found.can_be_cleared || isByResults)) return null;
  const clear = async () => (await notPrivate(matter)) && startSearch(request, { replace: true });
  return (
    <Notice kind="private">
      <p>{found.can_be_cleared ? found.why : "Its results seem to be about something private."}</p>
      <button onClick={clear}>This isn’t private</button>
      <p class="small whole-line">That also sends the search to all your engines.</p>
    </Notice>
  );
}
