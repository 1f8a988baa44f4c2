// What a result's menu offers about its site.
import type { Choice, ResultView, SearchView, SiteRank } from "../../api/generated";
import { call, choose } from "../kit";
import { RANKS } from "../settings/ranks";
import { isDiscreet } from "./request";

/** A result that cannot be judged counts as private. */
async function isPrivate({ title, content }: ResultView): Promise<boolean> {
  const text = [title, content].map((spans) => spans.map((span) => span.text).join("")).join(" ");
  const [judged] = await call("classify", [text]).catch(() => []);
  return judged?.private ?? true;
}

export function ruleActions(result: ResultView, view: SearchView): [label: string, run: () => unknown][] {
  const { site, rule } = result;
  const set = async (rank: SiteRank) => {
    const own: Choice = { kind: "site_rank", site, rank, private: isDiscreet(view) || (await isPrivate(result)) };
    return choose([own], `${RANKS[rank].done} ${site}.`);
  };
  const others = site ? (Object.keys(RANKS) as SiteRank[]).filter((rank) => rank !== rule?.rank) : [];
  const actions = others.map((rank): [string, () => unknown] => [`${RANKS[rank].verb} ${site}`, () => set(rank)]);
  if (!rule) return actions;
  const label = rule.rank ? `Stop ${RANKS[rule.rank].gerund}` : "Remove the exception";
  return [[`${label} ${rule.subject}`, () => choose([rule.removal], `${rule.subject} has no rule now.`)], ...actions];
}
