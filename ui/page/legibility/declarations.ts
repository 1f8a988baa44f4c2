// From the values that an element should have to CSS.
import type { TextFace } from "../../api/generated";
import { contrast, PALETTES, toCss, withContrast } from "./colour";
import type { Declarations } from "./inline";
import type { Look } from "./measure";
import type { Values } from "./protocol";

const FAMILIES: Partial<Record<TextFace, string>> = {
  sans: "Arial, Helvetica, sans-serif",
  wide: "Verdana, 'DejaVu Sans', sans-serif",
  serif: "Georgia, serif",
  mono: "Consolas, Menlo, monospace",
};
const LEAST_LINE_HEIGHT = 1.2;

function colours({ text, back, isLink, isFaded, markerSide, values }: Look, wanted: Values): Declarations {
  const css: Declarations = {};
  const palette = wanted.palette && PALETTES[wanted.palette];
  if (palette) {
    [text, back] = [isLink ? palette.link : palette.text, palette.back];
    css["background-color"] = toCss(back);
    // The marker takes the text's colour, so the background must reach it.
    if (markerSide) css["box-shadow"] = `${markerSide * 2}em 0 ${toCss(back)}`;
    if (isLink) css["text-decoration-line"] = "underline";
  }
  if (wanted.contrast && back) {
    const ratio = wanted.contrast / 10;
    const asksForMore = wanted.contrast > (values.contrast ?? 0);
    if (!asksForMore || contrast(text, back) < ratio) text = withContrast(text, back, ratio);
  } else if (!palette) return css;
  return { ...css, color: toCss(text), ...(isFaded && { opacity: "1" }) };
}

export function declarations(look: Look, wanted: Values): Declarations {
  const css: Declarations = {};
  const em = (hundredths: number) => `${hundredths / 100}em`;
  if (wanted.size) {
    css["font-size"] = `${wanted.size}px`;
    // A line height given in pixels would not grow with the letters.
    if (look.lineHeight) css["line-height"] = String(Math.max(look.lineHeight, LEAST_LINE_HEIGHT));
  }
  if (wanted.face) css["font-family"] = FAMILIES[wanted.face] ?? "inherit";
  if (wanted.weight) css["font-weight"] = String(wanted.weight);
  if (wanted.style) {
    css["font-style"] = wanted.style === "italic" ? "italic" : "normal";
    if (look.values.style === "capitals") css["text-transform"] = "none";
    if (!look.isLink) css["text-decoration-line"] = wanted.style === "underlined" ? "underline" : "none";
  }
  if (wanted.letter_spacing !== undefined) css["letter-spacing"] = em(wanted.letter_spacing);
  if (wanted.word_spacing !== undefined) css["word-spacing"] = em(wanted.word_spacing);
  if (wanted.line_spacing) css["line-height"] = String(wanted.line_spacing / 100);
  if (wanted.paragraph_spacing) css["margin-bottom"] = em(wanted.paragraph_spacing);
  if (wanted.align) css["text-align"] = wanted.align;
  return { ...css, ...colours(look, wanted) };
}
