// The page as it is drawn, written out for Privet's reader. Fields and hidden parts are left out.

const LONGEST_HTML = 2_000_000;
const LONGEST_VALUE = 4000;
const DEEPEST = 200;

const UNREAD =
  "script, style, noscript, template, svg, canvas, iframe, object, embed, img, picture, video, audio, xmp, plaintext, " +
  "input, textarea, select, [contenteditable]:not([contenteditable=false]), [data-privet]";
const UNREAD_ATTRIBUTES = /^(style$|on|js)|[^\w-]/;

const escape = (text: string) => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function markup(): string {
  let html = "<!doctype html>";
  const write = (node: Node, depth: number) => {
    if (node instanceof Text) html += escape(node.data.slice(0, LONGEST_VALUE));
    if (!(node instanceof Element) || depth > DEEPEST) return;
    // A form's fields shadow its properties: `<input name="localName">`.
    const isForm = node instanceof HTMLFormElement;
    if ((!isForm && node.matches(UNREAD)) || getComputedStyle(node).display === "none") return;
    const name = isForm ? "div" : node.localName;
    html += `<${name}`;
    for (const { name, value } of isForm ? [] : node.attributes) {
      if (!UNREAD_ATTRIBUTES.test(name) && value.length <= LONGEST_VALUE) html += ` ${name}="${escape(value)}"`;
    }
    html += ">";
    for (let child = node.firstChild; child && html.length < LONGEST_HTML; child = child.nextSibling) {
      write(child, depth + 1);
    }
    if (name !== "br") html += `</${name}>`;
  };
  write(document.body, 0);
  return html;
}
