import { act, call, Card, Field, Form, Loaded, sitesIn, useCall } from "../kit";

export function SiteList({ setting, label }: { setting: "sites" | "full_text"; label: string }) {
  // The list on the screen may be older than the saved one.
  const save = (change: (saved: string[]) => string[]) =>
    act(async () => {
      const { browser } = await call("settings", {});
      await call("change_settings", { browser: { [setting]: [...new Set(change(browser[setting]))] } });
    }, "Saved.");
  return (
    <Loaded of={useCall("settings", {})}>
      {({ browser: { [setting]: sites } }) => (
        <div class="stack tight">
          <Form class="row fields" onSubmit={(text) => save((saved) => [...saved, ...sitesIn(text("sites"))])}>
            <div class="grow">
              <Field label={label}>
                <input name="sites" required placeholder="example.org" />
              </Field>
            </div>
            <button>Add</button>
          </Form>
          <ul class="list" hidden={!sites.length}>
            {[...new Set(sites)].map((site) => (
              <li key={site}>
                <span class="grow">{site}</span>
                <button
                  class="quiet"
                  aria-label={`Remove ${site}`}
                  onClick={() => save((saved) => saved.filter((other) => other !== site))}
                >
                  Remove
                </button>
              </li>
            ))}
          </ul>
        </div>
      )}
    </Loaded>
  );
}

export const SignedInSites = () => (
  <Card
    title="Signed-in sites"
    lead="Of mail, banking and other signed-in pages, Privet keeps only the title, and keeps it private."
  >
    <SiteList setting="full_text" label="Keep the text of this site too" />
  </Card>
);
