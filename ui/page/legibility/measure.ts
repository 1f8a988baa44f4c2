// An element's text characteristics, in the steps that the learner knows (its `value.rs`).
import type { TextAlign, TextFace, TextStyle } from "../../api/generated";
import { type Backdrops, contrast, mix, paletteOf, parse, type Rgb } from "./colour";
import type { Values } from "./protocol";
import { holdsText, lineage } from "./tree";

/** Shorter text is a label or a heading, whose spacing and alignment are part of the layout. */
const SHORTEST_PROSE = 80;
const ICON_FONT = /icon|awesome|symbol|glyph|dings|dingbat/i;
/** Below this, the text is hidden on purpose or lies on a picture that is not its background. */
const LEAST_CONTRAST = 1.3;

export interface Look {
  values: Values;
  isProse: boolean;
  isLink: boolean;
  isFaded: boolean;
  /** The side on which a list marker stands outside its box: -1 for left, 1 for right, 0 for none. */
  markerSide: number;
  /** As a multiple of the size; `null` when the font decides. */
  lineHeight: number | null;
  text: Rgb;
  back: Rgb | null;
}

const within = (value: number, step: number, least: number, most: number) =>
  Math.min(most, Math.max(least, Math.round(value / step) * step)) || 0;

function faceOf(family: string): TextFace {
  if (/mono|courier|consol|menlo/i.test(family)) return "mono";
  if (/cursive|fantasy|script|comic/i.test(family)) return "ornate";
  if (/^"?(verdana|dejavu sans)/i.test(family)) return "wide";
  return /sans/i.test(family) || !/serif|times|georgia|garamond|palatino/i.test(family) ? "sans" : "serif";
}

function styleOf(style: CSSStyleDeclaration, isLink: boolean): TextStyle {
  if (style.fontStyle !== "normal") return "italic";
  if (style.textTransform === "uppercase") return "capitals";
  return !isLink && style.textDecorationLine.includes("underline") ? "underlined" : "plain";
}

function alignOf({ textAlign, direction }: CSSStyleDeclaration): TextAlign {
  if (textAlign === "justify") return "justify";
  if (textAlign.endsWith("center")) return "center";
  return textAlign === "end" || textAlign.endsWith(direction === "rtl" ? "left" : "right") ? "end" : "start";
}

export function lineHeightOf(style: CSSStyleDeclaration): number | null {
  return Math.round((parseFloat(style.lineHeight) / parseFloat(style.fontSize)) * 1000) / 1000 || null;
}

export function isProse(block: HTMLElement): boolean {
  return !/^H\d$/.test(block.tagName) && block.textContent.trim().length >= SHORTEST_PROSE;
}

/** `null` for what only looks like text, or is not meant to be seen. */
export function measure(element: HTMLElement, isBlock: boolean, isProse: boolean, backdrops: Backdrops): Look | null {
  const style = getComputedStyle(element);
  const size = parseFloat(style.fontSize);
  const family = style.fontFamily;
  const [colour, alpha] = parse(style.color);
  if (!(size >= 4) || alpha === 0 || ICON_FONT.test(family.split(",", 1).join())) return null;

  const share = (length: string) => ((parseFloat(length) || 0) / size) * 100;
  const lineHeight = lineHeightOf(style);
  const values: Values = { line_spacing: within((lineHeight ?? 1.2) * 100, 10, 100, 200) };
  if (isBlock) {
    const gap = Math.max(share(style.marginTop), share(style.marginBottom)) + share(style.paddingBottom);
    values.align = alignOf(style);
    values.paragraph_spacing = within(gap, 50, 0, 200);
  }
  const back = backdrops.of(element);
  const opacity = Number(style.opacity);
  // Fainter than this, it is on its way in or out.
  const isFaded = opacity >= 0.3 && opacity < 1;
  const text = back ? mix(back, colour, alpha * (isFaded ? opacity : 1)) : colour;
  let isLink = false;
  for (const around of lineage(element)) if ((isLink = around instanceof HTMLAnchorElement && around.href !== "")) break;

  if (holdsText(element)) {
    values.size = within(size, 1, 6, 48);
    values.face = faceOf(family);
    values.style = styleOf(style, isLink);
    values.weight = within(Number(style.fontWeight), 100, 100, 900);
    values.letter_spacing = within(share(style.letterSpacing), 3, -6, 18);
    values.word_spacing = within(share(style.wordSpacing), 8, 0, 32);
    const ratio = back ? contrast(text, back) : 0;
    values.palette = back && ratio >= LEAST_CONTRAST ? paletteOf(text, back) : "coloured";
    // Rounded down: 4.4 fails WCAG, and must not pass for 4.5.
    if (ratio >= LEAST_CONTRAST) values.contrast = Math.min(150, Math.floor(ratio * 2) * 5);
  }
  const hasMarker = style.display === "list-item" && style.listStyleType !== "none" && style.listStylePosition === "outside";
  const markerSide = hasMarker ? (style.direction === "rtl" ? 1 : -1) : 0;
  return { values, isProse, isLink, isFaded, markerSide, lineHeight, text, back };
}
