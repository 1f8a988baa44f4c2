import { ago, Card, count, Empty, Loaded, More, Notice, Page, useCall, useShowPrivate } from "../kit";
import { showPrivate } from "../kit/state";
import { PageRow } from "../pages/PageRow";
import { Rules } from "../settings/Rules";
import { notPrivate } from "./Why";

export function Review() {
  return (
    <Page
      title="Review what is private"
      lead="Privet can be wrong. The pages and searches that it is least sure of come first."
    >
      {useShowPrivate() ? (
        <Part offset={0} />
      ) : (
        <Notice kind="private">
          <p>This list shows private pages.</p>
          <button onClick={() => showPrivate.set(true)}>Show them</button>
        </Notice>
      )}
    </Page>
  );
}

function Part({ offset }: { offset: number }) {
  return (
    <Loaded of={useCall("review_private", { offset, show_private: true })}>
      {({ pages, total, next, exceptions }) => (
        <>
          {offset === 0 && (
            <div role="status">
              {total ? (
                <p class="small muted">{count(total, "page or search is", "pages and searches are")} private.</p>
              ) : (
                <Empty>Nothing is private.</Empty>
              )}
            </div>
          )}
          <ul class="list card history" hidden={!pages.length}>
            {pages.map(([page, why]) => (
              <PageRow key={page.id} page={page} when={ago(page.last_visit)}>
                <p class="row small">
                  <span class="grow">{why}</span>
                  <button
                    aria-label={`${page.title} isn’t private`}
                    // The second click of a double one lands on the row that has moved up.
                    onClick={({ detail }) => detail < 2 && notPrivate({ url: page.url })}
                  >
                    This isn’t private
                  </button>
                </p>
              </PageRow>
            ))}
          </ul>
          {next !== null && (
            <More label="More private pages">
              <Part offset={next} />
            </More>
          )}
          {exceptions.length > 0 && (
            <Card
              title="You said that these aren’t private"
              lead="Remove one to have it judged by your private topics again."
            >
              <Rules rules={exceptions.map(([name, removal]) => ({ name, removal }))} />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
