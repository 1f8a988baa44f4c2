// What the user brings from Privet's window to pair the extension.

export interface Invitation {
  code: string;
  port: number;
}

const USUAL_PORT = 7483;

/** A whole code, or a pairing link, which names the port as well. */
export function invitationIn(typed: string): Invitation | undefined {
  const [, port = USUAL_PORT, code] =
    /^(?:http:\/\/127\.0\.0\.1:(\d{1,5})\/pair#)?([a-z\d]{4}[- ]?[a-z\d]{4})$/i.exec(typed.trim()) ?? [];
  return code ? { code, port: Number(port) } : undefined;
}
