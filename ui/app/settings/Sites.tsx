import { useState } from "preact/hooks";
import type { Choice, SiteRank } from "../../api/generated";
import { act, call, Card, count, Empty, Field, Form, Loaded, Notice, Page, PrivateHidden, Radios, undoChoices, useCall, useShowPrivate } from "../kit";
import { RANKS } from "./ranks";
import { Rules } from "./Rules";

const OPTIONS = (Object.keys(RANKS) as SiteRank[]).map((rank) => [rank, RANKS[rank].verb] as const);

function listed(rule: Choice) {
  if ((rule.kind !== "site_rank" && rule.kind !== "pattern_rank") || !rule.rank) return [];
  const name = rule.kind === "site_rank" ? rule.site : rule.pattern;
  const { done } = RANKS[rule.rank];
  return [{ name, note: name.startsWith("@") ? `Not ${done.toLowerCase()}` : done, removal: { ...rule, rank: null } }];
}

export function Sites() {
  const [rank, setRank] = useState<SiteRank>("block");
  const [list, setList] = useState("");
  const [unread, setUnread] = useState(0);
  const add = async () => {
    const ranked = await call("rank_sites", { list, rank });
    const lines = list.split("\n");
    setList(ranked.unread_lines.map((number) => lines[number - 1]).join("\n"));
    setUnread(ranked.unread_lines.length);
    return ranked.undo;
  };
  const report = (undo: Choice[]) =>
    undo.every(({ kind }) => kind === "site_rank")
      ? `${RANKS[rank].done} ${count(undo.length, "site")}.`
      : `Saved ${count(undo.length, "rule")}.`;
  return (
    <Page
      title="Sites"
      lead="Pin, raise, lower or block sites in your results. These rules are applied here, and are never sent."
    >
      <Card title="Add sites">
        <Form onSubmit={async () => void (await act(add, report, undoChoices))}>
          <Field
            label="One site, or a pasted list"
            hint="A site covers its subdomains, and an address covers that page and all below it. Hosts files and uBlacklist lists are read too, with their exceptions."
          >
            <textarea
              rows={4}
              required
              spellcheck={false}
              placeholder="example.org"
              value={list}
              onInput={(event) => setList(event.currentTarget.value)}
            />
          </Field>
          {unread > 0 && (
            <Notice kind="error">{count(unread, "line")} could not be read as a site or a rule. What was not read is left above.</Notice>
          )}
          <div class="row">
            <Radios compact label="Rule" value={rank} options={OPTIONS} onChange={setRank} />
            <button class="primary">Add</button>
          </div>
        </Form>
      </Card>
      <Card title="Your rules">
        <Loaded of={useCall("choices", { show_private: useShowPrivate() })}>
          {(choices) => {
            const rules = choices.flatMap(listed);
            return rules.length ? (
              <Rules rules={rules} />
            ) : (
              <Empty>None to show. The menu beside each result sets one too.</Empty>
            );
          }}
        </Loaded>
        <PrivateHidden>Rules for private sites, and those set on a private result, show with “Show private”.</PrivateHidden>
      </Card>
    </Page>
  );
}
