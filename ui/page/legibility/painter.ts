// Gives elements their new styles, and no other element.
import { Backdrops, parse, type Rgb, toCss } from "./colour";
import { type Declarations, layerOf, setLayer } from "./inline";
import { lineHeightOf } from "./measure";
import { Surroundings } from "./room";
import { FixedColours } from "./states";
import { childrenOf, isExempt, isInline, lineage } from "./tree";

const INHERITED = "font-family font-style font-weight text-transform letter-spacing word-spacing text-align color".split(" ");
const TAKES_NO_ROOM = new Set(["color", "background-color", "box-shadow", "opacity", "text-decoration-line", "text-align"]);

export interface Job {
  element: HTMLElement;
  css: Declarations;
  /** The backdrop that its colour was worked out for. */
  back: Rgb | null;
  /** The user asked for this very change, so it stands even where it does not fit. */
  byHand: boolean;
}

/** What a child must be told in order to look as it did, although its parent changes. */
function shield(child: HTMLElement, parent: CSSStyleDeclaration, css: Declarations, backdrops: Backdrops): Declarations {
  const style = getComputedStyle(child);
  const kept: Declarations = {};
  for (const property of INHERITED) {
    const value = property in css && style.getPropertyValue(property);
    if (value && value === parent.getPropertyValue(property)) kept[property] = value;
  }
  // Code and footnote marks within a line grow with that line.
  if (!(isExempt(child) && isInline(child))) {
    if (css["font-size"]) kept["font-size"] = style.fontSize;
    if (css["line-height"]) kept["line-height"] = String(lineHeightOf(style) ?? "normal");
  }
  const back = css["background-color"] && parse(style.backgroundColor)[1] < 1 && backdrops.of(child);
  return back ? { ...kept, "background-color": toCss(back) } : kept;
}

export class Painter {
  readonly colours = new FixedColours();
  private readonly shielded = new Map<HTMLElement, HTMLElement[]>();
  private readonly opened = new Set<HTMLElement>();
  private hasRemoved = false;

  /** Reads for all jobs, then writes for all, so that the page is laid out a few times a batch. */
  paint(jobs: Job[]): void {
    for (const { element } of jobs) this.remove(element);
    const changes = jobs.filter(({ css }) => Object.keys(css).length > 0);
    const growing = changes.filter(({ css }) => Object.keys(css).some((property) => !TAKES_NO_ROOM.has(property)));
    const surroundings = new Surroundings(growing.map(({ element }) => element));
    const backdrops = new Backdrops();
    const shields = changes.flatMap(({ element, css }) => {
      const children = childrenOf(element).filter((child) => !(child instanceof HTMLBRElement));
      this.shielded.set(element, children);
      const style = getComputedStyle(element);
      return children.map((child) => [child, shield(child, style, css, backdrops), css.color ? backdrops.of(child) : null] as const);
    });
    for (const [child, css, back] of shields) this.set(child, "shield", css, back);
    for (const { element, css, back } of changes) this.set(element, "own", css, back);

    for (const box of surroundings.makeRoom()) this.opened.add(box);
    const collided = new Set(surroundings.collisions());
    const retreats = growing.filter(({ element, byHand }) => collided.has(element) && !byHand);
    const roomless = (css: Declarations) => Object.entries(css).filter(([property]) => TAKES_NO_ROOM.has(property));
    if (retreats.length > 0) this.paint(retreats.map((job) => ({ ...job, css: Object.fromEntries(roomless(job.css)) })));
  }

  has(element: HTMLElement): boolean {
    return this.shielded.has(element);
  }

  remove(element: HTMLElement): void {
    if (!layerOf(element, "own")) return;
    this.set(element, "own", undefined);
    for (const child of this.shielded.get(element) ?? []) this.set(child, "shield", undefined);
    this.shielded.delete(element);
    this.hasRemoved = true;
  }

  private set(element: HTMLElement, layer: "own" | "shield", css: Declarations | undefined, back?: Rgb | null): void {
    setLayer(element, layer, css);
    this.colours.note(element, back);
  }

  /** Gives the boxes that no longer hold changed text their own size back. */
  tidy(): void {
    if (!this.hasRemoved || this.opened.size === 0) return;
    this.hasRemoved = false;
    const needed = new Set<HTMLElement>();
    for (const element of this.shielded.keys()) {
      for (const around of lineage(element)) {
        if (needed.has(around)) break;
        needed.add(around);
      }
    }
    for (const box of this.opened) if (!needed.has(box) && this.opened.delete(box)) setLayer(box, "room", undefined);
  }
}
