const utf8 = (text: string) => new TextEncoder().encode(text);

/** What `prove` answers, if the Privet on that port knows the credential. */
export async function expectedProof(port: number, nonce: string, token: string): Promise<string> {
  const secret = await crypto.subtle.digest("SHA-256", utf8(token));
  const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const proof = new Uint8Array(await crypto.subtle.sign("HMAC", key, utf8(`${port} ${nonce}`)));
  return Array.from(proof, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
