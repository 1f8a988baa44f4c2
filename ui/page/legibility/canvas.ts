// When a rule recolours a page's text, what lies around the text follows: the boxes behind it, list markers, separators.
import type { TextPalette } from "../../api/generated";
import { Backdrops, contrast, type Palette, paletteOf, parse, siteBackgrounds, toCss, withContrast } from "./colour";
import { type Declarations, layerOf, setLayer } from "./inline";
import { descend, isExempt, nodesOf, parentOf } from "./tree";

const READABLE = 4.5;
/** From this opacity on, a box is what is seen behind its text. */
const COVERING = 0.8;

/** Pictures, code and controls are left in their own colours. */
const keepsItsColours = (element: HTMLElement | SVGElement) => isExempt(element) || element instanceof HTMLImageElement;
const hasInk = (element: HTMLElement, style: CSSStyleDeclaration) =>
  style.display === "list-item" || nodesOf(element).some((node) => node instanceof Text && node.data.trim());

export class Canvas {
  /** What the rules put in place of each of the site's palettes. */
  palettes = new Map<TextPalette, Palette>();
  private readonly painted = new Set<HTMLElement | SVGElement>();

  /** `isSpared` says that the user wants the site's colours on this element. */
  constructor(
    private readonly root: HTMLElement,
    private readonly isSpared: (element: HTMLElement) => boolean,
  ) {}

  has(element: HTMLElement): boolean {
    return this.painted.has(element);
  }

  *within(roots: HTMLElement[]): Generator<HTMLElement | SVGElement> {
    for (const root of this.palettes.size > 0 ? roots : []) {
      for (const element of descend(root)) {
        yield element;
        for (const node of nodesOf(element)) {
          const isShown = (node instanceof HTMLElement && !node.matches("[data-privet]")) || node instanceof SVGElement;
          if (isShown && isExempt(node)) yield node;
        }
      }
    }
  }

  paint(batch: (HTMLElement | SVGElement)[]): void {
    const backdrops = new Backdrops();
    const jobs = batch.flatMap((element) => {
      if (this.painted.has(element) || layerOf(element, "own")?.["background-color"]) return [];
      const style = getComputedStyle(element);
      const css = style.display === "none" && isExempt(element) ? {} : this.wanted(element, style, backdrops);
      return Object.keys(css).length > 0 ? [{ element, css, before: style.backgroundColor }] : [];
    });
    for (const { element, css, before } of jobs) {
      siteBackgrounds.set(element, before);
      setLayer(element, "canvas", css);
      this.painted.add(element);
    }
  }

  /** By default, all of it. */
  clear(isMeant: (element: Element) => boolean = () => true): void {
    for (const element of this.painted) {
      if (!isMeant(element)) continue;
      setLayer(element, "canvas", undefined);
      siteBackgrounds.delete(element);
      this.painted.delete(element);
    }
  }

  private wanted(element: HTMLElement | SVGElement, style: CSSStyleDeclaration, backdrops: Backdrops): Declarations {
    const back = backdrops.of(element instanceof HTMLElement ? element : parentOf(element));
    const [text] = parse(style.color);
    const palette = back && this.palettes.get(paletteOf(text, back));
    if (!palette) return {};
    const covers = parse(style.backgroundColor)[1] >= COVERING;
    if (element instanceof SVGElement || keepsItsColours(element) || this.isSpared(element)) {
      // What floats over the page is see-through on purpose.
      if (covers || ["absolute", "fixed"].includes(style.position) || contrast(back, palette.back) < 1.5) return {};
      const color = toCss(contrast(text, back) < READABLE ? withContrast(text, back, READABLE) : text);
      return { "background-color": toCss(back), color };
    }
    // The body's own background is the whole page's, for as long as nothing is behind it.
    const isPageOfBody = element === document.documentElement && backdrops.of(document.body)?.join() !== back.join();
    return {
      ...((covers || (element === this.root && !isPageOfBody)) && { "background-color": toCss(palette.back) }),
      ...(hasInk(element, style) && contrast(text, palette.back) < READABLE && { color: toCss(palette.text) }),
    };
  }
}
