/**
 * One of Privet's messages, for a screen. Its asides are for a terminal (see `message.rs`), and the names that it
 * has in backticks get quotes.
 */
export const plainly = (message: string) => message.replace(/ \(`[^`]*`\)/g, "").replace(/`([^`]*)`/g, "“$1”");

/** The same as a sentence. A first word that may be a name, such as a file's, keeps its spelling. */
export const sentence = (message: string) =>
  plainly(message)
    .replace(/^[a-z](?=[a-z]*:? )/, (first) => first.toUpperCase())
    .replace(/(?<![.?!…])$/, ".");
