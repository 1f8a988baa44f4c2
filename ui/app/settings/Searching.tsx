import { Card, changeSettings, choose, Copyable, Field, Form, Loaded, Page, useCall, useStatus } from "../kit";
import { FilterSelects } from "../search/FilterSelects";
import { DefaultOrder } from "./DefaultOrder";
import { ImportedBangs } from "./ImportedBangs";
import { Lenses } from "./Lenses";
import { Rules } from "./Rules";

export function Searching() {
  return (
    <Page title="Searching">
      <Card
        title="Filters to start with"
        lead="Engines see these. None is taken from this machine’s language or place."
      >
        <Loaded of={useCall("settings", {})}>
          {({ search }) => (
            <div class="row">
              <FilterSelects filters={search} onChange={(search) => changeSettings({ search })} />
            </div>
          )}
        </Loaded>
      </Card>
      <DefaultOrder />
      <AddressBar />
      <Loaded of={useCall("settings", {})}>{({ lenses }) => <Lenses lenses={lenses} />}</Loaded>
      <Bangs />
    </Page>
  );
}

function AddressBar() {
  const { profile } = useStatus();
  return (
    <Card
      title="Search from the address bar"
      lead={
        <>
          First <a href="/settings/browsers">pair the browser</a>, or it gets plain results.
        </>
      }
    >
      <ul class="small">
        <li>
          <strong>Firefox:</strong> on the page that opens when you pair it, right-click the address bar and choose “Add
          Privet”. Then, in Firefox’s Settings › Search, choose Privet as the default search engine.
        </li>
        <li>
          <strong>Chrome, Edge and their like:</strong> in the search engine settings, add a site search with the search
          address, and make it the default.
        </li>
      </ul>
      <div class="field">
        <span>Search address</span>
        <Copyable label="the search address" text={`${location.origin}/search?q=%s`} />
      </div>
      <div class="field">
        <span>Suggestions address</span>
        <Copyable
          label="the suggestions address"
          text={`${location.origin}/suggest?key=${profile?.suggestion_key}&q=%s`}
        />
        <small>Keep it to yourself: its key gives suggestions from your history, though never private ones.</small>
      </div>
    </Card>
  );
}

function Bangs() {
  const bangs = useCall("bangs", {}).data ?? [];
  return (
    <Card
      title="Bangs"
      lead={
        <>
          A bang is a shortcut to another site’s own search. For example, <code>teapot !w</code> goes straight to
          Wikipedia.
        </>
      }
    >
      <Form
        class="row fields"
        onSubmit={(text) =>
          choose([{ kind: "bang", name: text("name"), address: text("address") }], "The bang is ready.")
        }
      >
        <Field label="Name">
          <input name="name" size={8} required placeholder="!tea" spellcheck={false} />
        </Field>
        <div class="grow">
          <Field label="Address, with {q} for the query">
            <input name="address" required placeholder="https://example.org/search?q={q}" spellcheck={false} />
          </Field>
        </div>
        <button>Add</button>
      </Form>
      <Rules
        rules={bangs
          .filter(({ own }) => own)
          .map(({ name, address }) => ({
            name: `!${name}`,
            note: address,
            removal: { kind: "bang", name, address: null },
          }))}
      />
      <details>
        <summary class="small muted">Built-in bangs</summary>
        <ul class="bangs small">
          {bangs
            .filter(({ own }) => !own)
            .map(({ name, title }) => (
              <li>
                <code>!{name}</code> {title}
              </li>
            ))}
        </ul>
      </details>
      <ImportedBangs />
    </Card>
  );
}
