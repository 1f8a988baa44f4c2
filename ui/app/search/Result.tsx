import { useRef } from "preact/hooks";
import type { ResultView, SearchView } from "../../api/generated";
import { engineName } from "../engines/names";
import { act, ago, call, Highlighted, Icon, Menu, useStatus } from "../kit";
import type { MenuItem } from "../kit/overlays";
import { openLegibility } from "../legibility";
import { openPage, PageLink, shortAddress } from "../pages/PageLink";
import { useNoTrace } from "./noTrace";
import { ruleActions } from "./ruleActions";

interface Props {
  result: ResultView;
  view: SearchView;
  explains: boolean;
  /** Undefined until it has come, and null if it will not. */
  picture: string | null | undefined;
  /** The user has asked for a change of the order. */
  onReorder: () => void;
}

const DAY_MS = 86_400_000;

/** Engines give a day as its midnight in UTC, which is the day before in the Americas. */
function dayOf(time: string, isNews: boolean): string {
  const isFresh = isNews && Date.now() - Date.parse(time) < DAY_MS && !time.endsWith("T00:00:00Z");
  return isFresh ? ago(time) : new Date(time).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
}

export function Result({ result, view, explains, picture, onReorder }: Props) {
  const { url, title, content, why, rejected, published, duration, image } = result;
  const isOwner = useStatus().profile !== null;
  const noTrace = useNoTrace();
  // The page opens even if Privet has closed meanwhile.
  const teach = () => isOwner && call("open_result", { id: view.id, url }).catch(() => undefined);
  const reject = (rejected: boolean) => call("reject_result", { id: view.id, url, rejected });
  const actions: MenuItem[] = [];
  if (!view.no_trace && !noTrace) {
    const done = rejected ? "Taken back." : "Noted. This result and similar ones move down for this query.";
    actions.push([
      rejected ? "This is what I meant after all" : "Not what I meant",
      () =>
        act(
          () => reject(!rejected),
          done,
          () => reject(rejected),
        ),
    ]);
  }
  if (image) actions.push(["Open the picture at full size", () => openPage(image)]);
  actions.push(...ruleActions(result, view));
  const snippet = useRef<HTMLParagraphElement>(null);
  actions.push(["Make this easier to read", () => openLegibility(snippet.current)]);
  return (
    <li class={rejected ? "result rejected" : "result"}>
      {(result.has_thumbnail || view.category === "images") && (
        <div class="thumbnail">
          {picture ? <img src={picture} alt="" /> : picture === null && <Icon name="page" />}
          {duration && <span class="duration">{duration}</span>}
        </div>
      )}
      <div class="grow">
        <p class="address clip">{shortAddress(url)}</p>
        <h2 dir="auto">
          <PageLink url={url} onOpen={teach}>
            {title.some(({ text }) => text) ? <Highlighted spans={title} /> : url}
          </PageLink>
        </h2>
        <p class="snippet" dir="auto" ref={snippet}>
          {published && (
            <time class="muted" dateTime={published}>
              {dayOf(published, view.category === "news")} ·{" "}
            </time>
          )}
          <Highlighted spans={content} />
        </p>
        <p class="origin">
          {why && explains && (
            <span class="why clip" title={why}>
              {why}
            </span>
          )}
          <span class="clip">{result.engines.map(engineName).join(", ")}</span>
        </p>
      </div>
      {isOwner && (
        <Menu
          label={`More about ${title.map(({ text }) => text).join("")}`}
          items={actions.map(([label, run]) => [
            label,
            () => {
              onReorder();
              run();
            },
          ])}
        />
      )}
    </li>
  );
}
