// WCAG contrast.
import type { TextPalette } from "../../api/generated";
import { parentOf } from "./tree";

export type Rgb = readonly [number, number, number];

const BLACK: Rgb = [0, 0, 0];
const WHITE: Rgb = [255, 255, 255];
const DARK_CANVAS: Rgb = [18, 18, 18];

export interface Palette {
  back: Rgb;
  text: Rgb;
  link: Rgb;
}

export const PALETTES: Partial<Record<TextPalette, Palette>> = {
  white: { back: WHITE, text: BLACK, link: [0, 0, 204] },
  cream: { back: [255, 248, 220], text: [34, 34, 34], link: [0, 0, 204] },
  dark: { back: DARK_CANVAS, text: WHITE, link: [153, 204, 255] },
  yellow_on_black: { back: BLACK, text: [255, 255, 0], link: [0, 255, 255] },
};

const parsed = new Map<string, [Rgb, number]>();
let canvas: CanvasRenderingContext2D | null | undefined;

/** A computed colour and its opacity. The browser converts those that are not given in sRGB. */
export function parse(css: string): [Rgb, number] {
  let colour = parsed.get(css);
  if (colour) return colour;
  let parts = css.startsWith("rgb") ? css.match(/[\d.]+/g)?.map(Number) : undefined;
  if (!parts && (canvas ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true }))) {
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = css;
    canvas.fillRect(0, 0, 1, 1);
    parts = [...canvas.getImageData(0, 0, 1, 1).data].map((part, index) => (index === 3 ? part / 255 : part));
  }
  const [red = 0, green = 0, blue = 0, alpha = 1] = parts ?? [];
  parsed.set(css, (colour = [[red, green, blue], alpha]));
  return colour;
}

export const toCss = (colour: Rgb): string => `rgb(${colour.join(", ")})`;

export function mix(base: Rgb, added: Rgb, share: number): Rgb {
  const part = (index: 0 | 1 | 2) => Math.round(base[index] + (added[index] - base[index]) * share);
  return [part(0), part(1), part(2)];
}

function luminance([red, green, blue]: Rgb): number {
  const linear = (part: number) => (part <= 10 ? part / 255 / 12.92 : ((part / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

export function contrast(one: Rgb, other: Rgb): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** The colour nearest to `text` that has the ratio on `back`, or the best there is. It keeps its hue. */
export function withContrast(text: Rgb, back: Rgb, ratio: number): Rgb {
  const extreme = contrast(BLACK, back) > contrast(WHITE, back) ? BLACK : WHITE;
  // Some readers need less contrast: then the text fades towards its background.
  let [weak, strong] = contrast(text, back) < ratio ? [text, extreme] : [back, text];
  for (let round = 0; round < 8; round++) {
    const middle = mix(weak, strong, 0.5);
    if (contrast(middle, back) < ratio) weak = middle;
    else strong = middle;
  }
  return strong;
}

export function paletteOf(text: Rgb, back: Rgb): TextPalette {
  const warmth = ([red, green, blue]: Rgb) => Math.min(red, green) - blue;
  if (luminance(back) < 0.05) return warmth(text) > 150 ? "yellow_on_black" : "dark";
  if (luminance(back) < 0.75) return "coloured";
  return warmth(back) > 10 ? "cream" : "white";
}

/** What the site gave the boxes that have been recoloured with the page. Text is still measured against that. */
export const siteBackgrounds = new WeakMap<Element, string>();

/** Finds the colour behind elements. It remembers, so make a new one after any change of style. */
export class Backdrops {
  private readonly known = new Map<HTMLElement, Rgb | null>();

  /** `null` when a picture is behind it. */
  of(element: HTMLElement | null): Rgb | null {
    if (!element) return hasDarkCanvas() ? DARK_CANVAS : WHITE;
    let backdrop = this.known.get(element);
    if (backdrop !== undefined) return backdrop;
    this.known.set(element, null);
    const style = getComputedStyle(element);
    const [own, alpha] = parse(siteBackgrounds.get(element) ?? style.backgroundColor);
    // A picture of its own size that does not repeat is a bullet or an icon beside the text.
    const isIcon = style.backgroundRepeat === "no-repeat" && !/cover|100%/.test(style.backgroundSize);
    const image = style.backgroundImage;
    if (image !== "none" && (!isIcon || image.startsWith("linear") || image.startsWith("radial"))) return null;
    const below = alpha === 1 ? own : this.of(parentOf(element));
    this.known.set(element, (backdrop = below && mix(below, own, alpha)));
    return backdrop;
  }
}

function hasDarkCanvas(): boolean {
  const scheme = getComputedStyle(document.documentElement).colorScheme;
  return scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
}
