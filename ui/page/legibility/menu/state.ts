// The menu's half: it alone knows what was learned, and turns the user's own acts into feedback.
import type { LegibilityMode, LegibilityPolicy, TextFeedback, TextValue, TextVerdict } from "../../../api/generated";
import type { FrameHost } from "../../transport";
import { type Change, type Glossary, keyOf, MOST_ACRONYMS, type Overrides, type Passage, type ToMenu, type ToPage, type Trait } from "../protocol";

/** An automatic change that is still in place after this long in view was accepted. */
const KEPT_AFTER_MS = 20_000;

export interface Host {
  /** `null` on Privet's own pages. */
  url: string | null;
  call: FrameHost["call"];
  /** Ends a menu that does not end with its window. */
  signal?: AbortSignal;
}

interface Step {
  id: number;
  trait: Trait;
  before: Overrides[Trait];
  made: Change | null;
  /** Set once the change is the whole page's, with the rule that it took the place of. */
  spread?: { replaced: Rule | undefined };
}

type Rule = Change & { isAutomatic: boolean };

type Call = () => Promise<LegibilityPolicy>;

const same = (one: TextValue, other: TextValue) => keyOf(one) === keyOf(other);
const judged = (changes: Change[], verdict: TextVerdict) => changes.map(({ from, to }) => ({ from, to, verdict }));

export class MenuState {
  policy: LegibilityPolicy | undefined;
  passage: Passage | null = null;
  isOpen = false;
  problem = "";
  onChange: () => void = () => undefined;

  private census = new Map<string, number>();
  private readonly rules = new Map<string, Rule>();
  private readonly refused = new Set<string>();
  private readonly overrides = new Map<number, Overrides>();
  private readonly expanded = new Set<number>();
  private steps: Step[] = [];
  /** What the passage looked like before the changes that are not yet reported: trying out three sizes is one choice. */
  private readonly unreported = new Map<Trait, { from: TextValue; before: TextValue }>();
  private writes: Promise<unknown> = Promise.resolve();
  private readonly unsent = new Set<Call>();
  private lastAsked = 0;
  private lastAnswered = 0;

  constructor(
    readonly host: Host,
    private readonly port: MessagePort,
  ) {
    port.onmessage = ({ data }: MessageEvent<ToMenu>) => this.receive(data);
    const { signal } = host;
    addEventListener("pagehide", () => this.leave(), { signal });
    document.addEventListener("visibilitychange", () => this.report(), { signal });
    signal?.addEventListener("abort", () => this.report());
    this.refresh();
    this.rewardSilence();
  }

  get proposals(): Change[] {
    const open = ({ from }: Change) => this.census.get(keyOf(from)) && !this.rules.has(keyOf(from)) && !this.refused.has(keyOf(from));
    return this.policy?.rules.filter(open) ?? [];
  }

  get applied(): Change[] {
    return [...this.rules.values()];
  }

  get canUndo(): boolean {
    return this.steps.length > 0;
  }

  /** The changes by hand to this passage that the rest of the page does not have. */
  get ownChanges(): Change[] {
    const changes = this.passage?.values.map((from) => ({ from, to: this.shown(from) })) ?? [];
    return changes.filter(({ from, to }) => !same(from, to) && !same(to, this.rules.get(keyOf(from))?.to ?? from));
  }

  /** The user's glossary comes first. */
  get acronyms(): Glossary {
    const glossary = new Map(this.policy?.glossary);
    return this.passage?.acronyms.slice(0, MOST_ACRONYMS).map(([short, long]) => [short, glossary.get(short) ?? long]) ?? [];
  }

  get isExpanded(): boolean {
    return this.expanded.has(this.passage?.id ?? -1);
  }

  /** What stands in the place of one of the passage's own values. */
  shown(original: TextValue): TextValue {
    const byHand = this.overrides.get(this.passage?.id ?? -1)?.[original.trait];
    if (byHand !== undefined) return byHand ?? original;
    return this.passage?.ruled.find(({ trait }) => trait === original.trait) ?? original;
  }

  send(message: ToPage): void {
    this.port.postMessage(message);
  }

  choose(from: TextValue, to: TextValue): void {
    if (!this.passage) return;
    const { id } = this.passage;
    const { trait } = from;
    if (!this.unreported.has(from.trait)) this.unreported.set(from.trait, { from, before: this.shown(from) });
    const made = same(from, to) ? null : { from, to };
    this.steps.push({ id, trait, before: this.overrides.get(id)?.[trait], made });
    this.override(id, trait, made && to);
  }

  undo(): void {
    const step = this.steps.pop();
    if (!step) return this.reject(this.applied);
    const { id, trait, before, made, spread } = step;
    this.override(id, trait, before);
    if (!made) return;
    if (spread) {
      if (spread.replaced) this.rules.set(keyOf(made.from), spread.replaced);
      else this.rules.delete(keyOf(made.from));
      this.sendRules();
    }
    this.give(judged([made], "rejected"));
  }

  accept(changes: Change[]): void {
    this.apply(changes, false);
    this.give(judged(changes, "chosen"));
    this.send({ kind: "close" });
  }

  /** The choice itself is reported with the passage, and undoing it takes it off the whole page. */
  spread(): void {
    const changes = this.ownChanges;
    for (const { from } of changes) {
      const step = this.steps.findLast(({ id, trait }) => id === this.passage?.id && trait === from.trait);
      if (step) step.spread = { replaced: this.rules.get(keyOf(from)) };
    }
    this.apply(changes, false);
  }

  /** Declines proposals, or undoes what was applied. */
  reject(changes: Change[]): void {
    for (const { from } of changes) this.refused.add(keyOf(from));
    // A change that was spread goes from the passage that it was made on too.
    const sources = this.steps.filter(({ made, spread }) => spread && changes.some(({ from }) => made && same(from, made.from)));
    for (const { id, trait } of sources) {
      this.override(id, trait, undefined);
      this.steps = this.steps.filter((step) => step.id !== id || step.trait !== trait);
    }
    // Declining leaves the page as it is, so the page is told nothing.
    if (changes.filter(({ from }) => this.rules.delete(keyOf(from))).length > 0) this.sendRules();
    this.give(judged(changes, "rejected"));
  }

  toggleAcronyms(): void {
    if (!this.passage) return;
    const { id } = this.passage;
    if (!this.expanded.delete(id)) this.expanded.add(id);
    this.send({ kind: "expand", id, acronyms: this.isExpanded ? this.acronyms.filter(([, long]) => long) : [] });
    this.onChange();
  }

  setMode(mode: LegibilityMode): void {
    if (mode === "off" && this.rules.size > 0) {
      this.rules.clear();
      this.sendRules();
    }
    this.write(() => this.host.call("legibility_set_site", { url: this.host.url, mode }));
  }

  private receive(message: ToMenu): void {
    if (message.kind === "census") {
      this.census = new Map(message.values.map(([value, count]) => [keyOf(value), count]));
      this.applyAutomatic();
    } else {
      const passage = message.kind === "opened" ? message.passage : null;
      if (passage?.id !== this.passage?.id) this.report();
      if (!this.isOpen) this.refresh();
      this.passage = passage;
      this.isOpen = message.kind === "opened";
    }
    this.onChange();
  }

  /** `undefined` leaves the trait to the page's rules. */
  private override(id: number, trait: Trait, value: Overrides[Trait]): void {
    const entries = Object.entries({ ...this.overrides.get(id), [trait]: value });
    const overrides: Overrides = Object.fromEntries(entries.filter(([, set]) => set !== undefined));
    this.overrides.set(id, overrides);
    this.send({ kind: "override", id, overrides });
    this.onChange();
  }

  private applyAutomatic(): void {
    const isDue = (key: string) => this.census.has(key) && !this.rules.has(key) && !this.refused.has(key);
    this.apply(this.policy?.rules.filter(({ from, stance }) => stance === "apply" && isDue(keyOf(from))) ?? [], true);
  }

  private apply(changes: Change[], isAutomatic: boolean): void {
    for (const { from, to } of changes) this.rules.set(keyOf(from), { from, to, isAutomatic });
    if (changes.length > 0) this.sendRules();
  }

  private sendRules(): void {
    this.send({ kind: "rules", changes: this.applied.map(({ from, to }) => ({ from, to })) });
    this.onChange();
  }

  private report(): void {
    // Only from what the user saw and chose: the page may have described the passage anew since.
    const chosen = this.overrides.get(this.passage?.id ?? -1) ?? {};
    const act = [...this.unreported.values()].flatMap(({ from, before }): TextFeedback[] => {
      const to = chosen[from.trait] ?? from;
      if (!(from.trait in chosen) || same(before, to)) return [];
      const rule = this.rules.get(keyOf(from));
      if (rule) rule.isAutomatic = false;
      if (same(to, from)) return [{ from, to: before, verdict: "rejected" }];
      return [{ from, to, verdict: "chosen" }];
    });
    this.unreported.clear();
    this.give(act);
  }

  private rewardSilence(): void {
    setTimeout(() => {
      if (this.host.signal?.aborted) return;
      if (document.hidden || this.isOpen) return this.rewardSilence();
      const kept = [...this.rules].filter(([key, rule]) => rule.isAutomatic && this.census.get(key));
      this.give(judged(kept.map(([, rule]) => rule), "kept"));
    }, KEPT_AFTER_MS);
  }

  private give(act: TextFeedback[]): void {
    if (act.length > 0) this.write(() => this.host.call("legibility_feedback", { url: this.host.url, act }));
  }

  /** No write waits for this. */
  private refresh(): void {
    void this.writes.then(() => this.request(() => this.host.call("legibility_policy", { url: this.host.url })));
  }

  /** One at a time, so that an undo does not overtake its change. */
  private write(call: Call): void {
    this.unsent.add(call);
    this.writes = this.writes.then(() => (this.unsent.delete(call) ? this.request(call) : undefined));
  }

  /** No more answers will come, so what waits for one goes now. */
  private leave(): void {
    this.report();
    for (const call of this.unsent) void this.request(call);
    this.unsent.clear();
  }

  private async request(call: Call): Promise<void> {
    const turn = ++this.lastAsked;
    try {
      const policy = await call();
      if (turn < this.lastAnswered) return;
      this.lastAnswered = turn;
      this.policy = policy;
      this.problem = "";
      this.applyAutomatic();
    } catch (error) {
      this.problem = error instanceof Error ? error.message : String(error);
    }
    this.onChange();
  }
}
