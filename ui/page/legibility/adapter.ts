// Keeps the page's text as the rules and the user's own changes want it, also when more of it arrives.
import type { TextValue } from "../../api/generated";
import { Canvas } from "./canvas";
import { Backdrops, PALETTES } from "./colour";
import { declarations } from "./declarations";
import { isProse, type Look, measure } from "./measure";
import { type Job, Painter } from "./painter";
import { type Change, keyOf, listOf, type Overrides, type Values } from "./protocol";
import { inSlices, nextTask } from "./slices";
import { stateListener } from "./states";
import { blockOf, descend, holdsText, isExempt, lineage, parentOf } from "./tree";

const PROSE_ONLY = new Set(["line_spacing", "paragraph_spacing", "align"]);
/** Nothing announces that an element has been given a shadow root, so it is looked at again after these times. */
const UPGRADE_WAITS_MS = [500, 2000, 8000];
const CHANGES = { childList: true, subtree: true };

export type Census = [value: TextValue, visibleElements: number][];

export class Adapter {
  private readonly looks = new Map<HTMLElement, Look>();
  private readonly overrides = new WeakMap<HTMLElement, Overrides>();
  private readonly painted = new WeakMap<HTMLElement, string>();
  private readonly painter = new Painter();
  private readonly canvas: Canvas;
  private readonly census = new Map<string, Census[number]>();
  private rules = new Map<string, TextValue>();

  private readonly observer = new MutationObserver((records) => this.noteChanges(records));
  private readonly unread = new Set<HTMLElement>();
  private readonly unpainted = new Set<HTMLElement>();
  private readonly refilled = new Set<HTMLElement>();
  private readonly uncovered = new Set<HTMLElement>();
  private readonly restated = new Set<HTMLElement>();
  private readonly listenForStates: (scope: EventTarget) => void;
  private theme: (string | undefined)[] = [];
  private censusIsNews = false;
  private pruneAt = 1000;
  private isWorking = false;

  constructor(
    private readonly root: HTMLElement,
    signal: AbortSignal,
    private readonly onCensus: (census: Census) => void,
  ) {
    this.canvas = new Canvas(root, (element) => this.overrides.get(element)?.palette === null);
    this.observer.observe(root, CHANGES);
    const noteState = (element: HTMLElement) => {
      this.restated.add(element);
      void this.work();
    };
    this.listenForStates = stateListener(signal, () => this.painter.colours.exist, noteState);
    this.listenForStates(root);
    const checkTheme = () => void this.work();
    const themeObserver = new MutationObserver(checkTheme);
    for (const element of [document.documentElement, document.body]) themeObserver.observe(element, { attributes: true });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", checkTheme, { signal });
    addEventListener("load", checkTheme, { signal });
    signal.addEventListener("abort", () => [this.observer, themeObserver].forEach((observer) => observer.disconnect()));
    void this.work();
  }

  setRules(changes: Change[]): void {
    this.rules = new Map(changes.map(({ from, to }) => [keyOf(from), to]));
    for (const element of this.looks.keys()) this.unpainted.add(element);
    this.canvas.clear();
    this.canvas.palettes.clear();
    for (const { from, to } of changes) {
      const palette = to.trait === "palette" && PALETTES[to.value];
      // Coloured boxes are banners and buttons, which say something by their colour.
      if (palette && from.trait === "palette" && from.value !== "coloured") this.canvas.palettes.set(from.value, palette);
    }
    this.uncovered.add(this.root);
    void this.work();
  }

  override(element: HTMLElement, overrides: Overrides): void {
    this.overrides.set(element, overrides);
    this.unpainted.add(element);
    this.canvas.clear((painted) => painted === element);
    this.uncovered.add(element);
    void this.work();
  }

  /** As the site made it. */
  lookOf(element: HTMLElement): Look | undefined {
    if (!this.looks.has(element)) this.read([element]);
    return this.looks.get(element);
  }

  /** What the rules put in place of an element's values. */
  ruled(look: Look): TextValue[] {
    const values = listOf(look.values).filter(({ trait }) => look.isProse || !PROSE_ONLY.has(trait));
    return values.flatMap((value) => this.rules.get(keyOf(value)) ?? []);
  }

  private noteChanges(records: MutationRecord[]): void {
    for (const { target, addedNodes } of records) {
      const parent = target instanceof ShadowRoot ? target.host : target;
      if (!(parent instanceof HTMLElement) || addedNodes.length === 0) continue;
      for (const node of addedNodes) {
        if (node instanceof HTMLElement) this.unread.add(node);
        else if (node instanceof Text && !this.looks.get(parent)?.values.size) this.unread.add(parentOf(node) ?? parent);
      }
      // New children inherit the changes to their parent, and must be shielded before they can be measured.
      if (this.painter.has(parent)) this.refilled.add(parent);
    }
    if (this.unread.size + this.refilled.size > 0) void this.work();
  }

  private async work(): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    try {
      do {
        await nextTask();
        await this.followTheme();
        await inSlices(take(this.refilled), (batch) => this.paint(batch, true));
        for (const element of this.unread) this.uncovered.add(element);
        await inSlices(this.readable(take(this.unread)), (batch) => this.read(batch));
        if (this.censusIsNews) this.onCensus([...this.census.values()]);
        this.censusIsNews = false;
        await inSlices(take(this.unpainted), (batch) => this.paint(batch));
        const uncovered = take(this.uncovered).filter((element) => element.isConnected && ![...lineage(element)].some(isExempt));
        await inSlices(this.canvas.within(uncovered), (batch) => this.canvas.paint(batch));
        const { colours } = this.painter;
        await inSlices(colours.within(take(this.restated)), (batch) => colours.follow(batch));
      } while (this.unread.size + this.unpainted.size + this.refilled.size + this.uncovered.size + this.restated.size > 0);
      this.prune();
      this.painter.tidy();
    } finally {
      this.isWorking = false;
    }
  }

  /** Colours that were worked out for a light page are wrong once it turns dark: all is measured again. */
  private async followTheme(): Promise<void> {
    const theme = [document.documentElement, document.body].map((element, index) => {
      if (!element || this.painter.has(element) || this.canvas.has(element)) return this.theme[index];
      const { backgroundColor, color, colorScheme } = getComputedStyle(element);
      return backgroundColor + color + colorScheme;
    });
    if (theme.join() === this.theme.join()) return;
    this.theme = theme;
    this.canvas.clear();
    await inSlices([...this.looks.keys()], (batch) => batch.forEach((element) => this.drop(element)));
    this.census.clear();
    this.unread.add(this.root);
  }

  private *readable(roots: HTMLElement[]): Generator<HTMLElement> {
    const all = new Set(roots);
    for (const root of document.designMode === "on" ? [] : roots) {
      const around = [...lineage(root)];
      if (root.isConnected && !around.some((outer) => isExempt(outer) || (outer !== root && all.has(outer)))) yield* descend(root);
    }
  }

  private read(batch: HTMLElement[]): void {
    const backdrops = new Backdrops();
    const note = (element: HTMLElement, isBlock: boolean, prose: boolean) => {
      const look = measure(element, isBlock, prose, backdrops);
      if (!look) return;
      this.looks.set(element, look);
      if (this.rules.size > 0 || this.overrides.has(element)) this.unpainted.add(element);
      this.count(look, element.checkVisibility?.() !== false || element instanceof HTMLSlotElement);
    };
    const unupgraded = [];
    for (const element of batch) {
      if (element.shadowRoot) {
        this.observer.observe(element.shadowRoot, CHANGES);
        this.listenForStates(element.shadowRoot);
      } else if (String(element.localName).includes("-")) unupgraded.push(element);
      if (this.looks.get(element)?.values.size || !holdsText(element)) continue;
      const block = blockOf(element);
      const prose = this.looks.get(block)?.isProse ?? isProse(block);
      if (block !== element && !this.looks.has(block)) note(block, true, prose);
      note(element, block === element, prose);
    }
    this.awaitShadows(unupgraded, 0);
  }

  private count(look: Look, isVisible: boolean): void {
    for (const value of listOf(look.values)) {
      if (!look.isProse && PROSE_ONLY.has(value.trait)) continue;
      const entry = this.census.get(keyOf(value)) ?? [value, 0];
      this.censusIsNews ||= entry[1] === 0;
      entry[1] += Number(isVisible);
      this.census.set(keyOf(value), entry);
    }
  }

  private awaitShadows(hosts: HTMLElement[], round: number): void {
    if (hosts.length === 0 || round === UPGRADE_WAITS_MS.length) return;
    setTimeout(() => {
      for (const host of hosts) if (host.shadowRoot) this.unread.add(host);
      if (this.unread.size > 0) void this.work();
      this.awaitShadows(hosts.filter((host) => !host.shadowRoot), round + 1);
    }, UPGRADE_WAITS_MS[round]);
  }

  private paint(batch: HTMLElement[], evenIfUnchanged = false): void {
    const jobs: Job[] = [];
    for (const element of batch) {
      const look = this.looks.get(element);
      if (!look) continue;
      const overrides = this.overrides.get(element) ?? {};
      const byHand = Object.values(overrides).filter((value) => value !== null);
      const values = [...this.ruled(look).filter(({ trait }) => !(trait in overrides)), ...byHand];
      const wanted: Values = Object.fromEntries(values.map(({ trait, value }) => [trait, value]));
      const summary = values.map(keyOf).join();
      if (!evenIfUnchanged && summary === (this.painted.get(element) ?? "")) continue;
      this.painted.set(element, summary);
      jobs.push({ element, css: declarations(look, wanted), back: look.back, byHand: byHand.length > 0 });
    }
    this.painter.paint(jobs);
    // These may have been measured in another state than they are in now.
    const active = this.painter.colours.exist ? jobs.map(({ element }) => element) : [];
    for (const element of active) if (Element.prototype.matches.call(element, ":hover, :focus-within")) this.restated.add(element);
  }

  private drop(element: HTMLElement): void {
    this.painter.remove(element);
    this.painted.delete(element);
    this.looks.delete(element);
  }

  /** Lets go of what the page has removed. */
  private prune(): void {
    if (this.looks.size < this.pruneAt) return;
    for (const element of this.looks.keys()) if (!element.isConnected) this.drop(element);
    this.canvas.clear((element) => !element.isConnected);
    this.pruneAt = this.looks.size + 1000;
  }
}

function take<T>(set: Set<T>): T[] {
  const items = [...set];
  set.clear();
  return items;
}
