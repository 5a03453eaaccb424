// Short texts that tell contents apart.

/** This is FNV-1a. */
export function fingerprint(values: Iterable<number>): string {
  let hash = 0x811c9dc5;
  for (const value of values) hash = Math.imul(hash ^ value, 0x01000193);
  return (hash >>> 0).toString(36);
}

/** Of what is on the disk now. Chromium refuses a file that has changed, which gives `undefined`. */
export async function fingerprintOf(file: Blob | undefined): Promise<string | undefined> {
  const bytes = await file?.arrayBuffer().catch(() => undefined);
  return bytes && fingerprint(new Uint8Array(bytes));
}
