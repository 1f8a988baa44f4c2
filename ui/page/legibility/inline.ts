// Inline styles that can be taken back exactly. Unlike a style sheet, they reach into shadow roots, outrank the
// site's rules, and need no opening in its security policy.

export type Declarations = Record<string, string>;

/** Later layers win. */
const LAYERS = ["shield", "canvas", "room", "own", "state", "highlight"] as const;
export type Layer = (typeof LAYERS)[number];

interface Styled {
  layers: Partial<Record<Layer, Declarations>>;
  /** By property: what the site had there, and what stands there now. */
  written: Map<string, { before: string; priority: string; asked: string; now: string }>;
  hadAttribute: boolean;
}

const styled = new WeakMap<Element, Styled>();

export function layerOf(element: Element, layer: Layer): Declarations | undefined {
  return styled.get(element)?.layers[layer];
}

export function setLayer(element: HTMLElement | SVGElement, layer: Layer, declarations: Declarations | undefined): void {
  if (!declarations && !layerOf(element, layer)) return;
  const state: Styled = styled.get(element) ?? { layers: {}, written: new Map(), hadAttribute: element.hasAttribute("style") };
  styled.set(element, state);
  state.layers[layer] = declarations;
  const wanted: Declarations = Object.assign({}, ...LAYERS.map((name) => state.layers[name]));
  const { style } = element;
  if (!(style instanceof CSSStyleDeclaration)) return;

  for (const [property, { before, priority, asked, now }] of state.written) {
    if (wanted[property] === asked) continue;
    // What the site has written since is its own.
    if (style.getPropertyValue(property) === now) style.setProperty(property, before, priority);
    state.written.delete(property);
  }
  for (const [property, asked] of Object.entries(wanted)) {
    if (state.written.has(property)) continue;
    const [before, priority] = [style.getPropertyValue(property), style.getPropertyPriority(property)];
    style.setProperty(property, asked, "important");
    state.written.set(property, { before, priority, asked, now: style.getPropertyValue(property) });
  }
  if (state.written.size > 0) return;
  styled.delete(element);
  if (!state.hadAttribute && element.getAttribute("style") === "") element.removeAttribute("style");
}
