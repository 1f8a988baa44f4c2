import type { KeptText as Part } from "../../api/generated";
import { ago, Empty, Icon, isWebAddress, Loaded, More, OutsideLink, Page, useCall, useLocation, useShowPrivate } from "../kit";
import { Legible } from "../legibility";

const usePart = (page: number, from: number) => useCall("kept_text", { page, from, show_private: useShowPrivate() });

/** The text that Privet kept of a page, for when the page has changed or gone. */
export function KeptText() {
  const page = Number(useLocation().searchParams.get("page"));
  const first = usePart(page, 0);
  const about = first.data;
  const lead = about && (
    <>
      The text that Privet kept of {isWebAddress(about.url) ? <OutsideLink url={about.url}>this page</OutsideLink> : "this document"},
      which you last read {ago(about.last_visit)}.
    </>
  );
  const back = (
    <button onClick={() => history.back()}>
      <Icon name="left" /> Back
    </button>
  );
  return (
    <Page title="Kept text" lead={lead} actions={back}>
      <Loaded of={first}>
        {(part) =>
          part.passages.length ? (
            <Legible>
              <article class="card stack kept-text" dir="auto">
                <h2>{part.title}</h2>
                <Passages page={page} part={part} />
              </article>
            </Legible>
          ) : (
            <Empty>Only the title and the address of this page were kept.</Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Passages({ page, part }: { page: number; part: Part }) {
  return (
    <>
      {part.passages.map((text) =>
        text === null ? (
          <p class="small muted">
            <Icon name="lock" /> A passage that may be private is hidden until you press “Show private”.
          </p>
        ) : (
          <p>{text}</p>
        ),
      )}
      {part.next !== null && (
        <More label="Read on">
          <Rest page={page} from={part.next} />
        </More>
      )}
    </>
  );
}

function Rest({ page, from }: { page: number; from: number }) {
  return <Loaded of={usePart(page, from)}>{(part) => <Passages page={page} part={part} />}</Loaded>;
}
