// Private words, sites and topics of the user's own. They give away what they hide, so they are private too.
import { useState } from "preact/hooks";
import type { Choice, SitePrivacy } from "../../api/generated";
import {
  act,
  call,
  Card,
  choose,
  Form,
  PrivateHidden,
  Select,
  sitesIn,
  undoChoices,
  useCall,
  useShowPrivate,
} from "../kit";
import { Rules } from "../settings/Rules";
import { OwnTopics } from "./OwnTopics";

const SITE_RULES = [
  ["private", "Private"],
  ["never_learn", "Never learn from it"],
  ["ordinary", "Treat as an ordinary site"],
] as const;

const ofKind = <K extends Choice["kind"]>(choices: Choice[], kind: K) =>
  choices.filter((choice): choice is Extract<Choice, { kind: K }> => choice.kind === kind);

export function PrivateRules() {
  const choices = useCall("choices", { show_private: useShowPrivate() }).data ?? [];
  const [privacy, setPrivacy] = useState<SitePrivacy>("private");
  const addSites = (typed: string) =>
    call(
      "choose",
      sitesIn(typed).map((site) => ({ kind: "site_privacy", site, privacy })),
    );
  const hidden = <PrivateHidden>The list shows with “Show private”.</PrivateHidden>;
  return (
    <div class="columns">
      <Card title="Private words" lead="A page or query with one of these is private.">
        <Form
          class="row"
          onSubmit={(text) =>
            choose([{ kind: "private_word", word: text("word"), private: true }], "The word is private now.")
          }
        >
          <input
            class="grow"
            name="word"
            aria-label="Private word"
            placeholder="A name, a place, a project"
            required
            spellcheck={false}
          />
          <button>Add</button>
        </Form>
        <Rules
          rules={ofKind(choices, "private_word").map((rule) => ({
            name: rule.word,
            removal: { ...rule, private: false },
          }))}
        />
        {hidden}
      </Card>
      <Card title="Private sites" lead="Mail, banking and intranet pages are private already.">
        <Form class="row" onSubmit={(text) => act(() => addSites(text("site")), "The rule is set.", undoChoices)}>
          <input class="grow" name="site" aria-label="Site" placeholder="example.org" required spellcheck={false} />
          <Select<SitePrivacy> label="Rule for the site" value={privacy} options={SITE_RULES} onChange={setPrivacy} />
          <button>Add</button>
        </Form>
        <Rules
          rules={ofKind(choices, "site_privacy").map((rule) => ({
            name: rule.site,
            note: SITE_RULES.find(([value]) => value === rule.privacy)?.[1],
            removal: { ...rule, privacy: null },
          }))}
        />
        {hidden}
      </Card>
      <OwnTopics topics={ofKind(choices, "own_topic")} />
    </div>
  );
}
