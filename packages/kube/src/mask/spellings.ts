/** A secret this long is a file: nobody quotes or escapes it whole, so only its lines and its base64 are sought. */
const longestValue = 4096;
const shortestLine = 16;
const shortestFragment = 6;

/** The ways in which a secret is written in text: as it is, quoted, in a URL, or indented line by line. */
export function plainSpellings(secret: string): string[] {
  const lines = secret.includes('\n') ? secret.split('\n').map((line) => line.trim()) : [];
  const spellings = [secret, secret.trim(), ...lines.filter((line) => line.length >= shortestLine)];
  if (secret.length > longestValue) return spellings;
  const json = JSON.stringify(secret).slice(1, -1);
  const wellFormed = Buffer.from(secret).toString();
  return [
    ...spellings,
    json,
    // Go's JSON, which the server and Helm write.
    json.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`),
    secret.replaceAll("'", "''"),
    encodeURIComponent(wellFormed),
    new URLSearchParams({ '': wellFormed }).toString().slice(1),
  ];
}

/**
 * What is certain to appear in the base64 of any text that holds these bytes. They may start at any of three
 * offsets in a group, and the characters at both ends depend on their neighbours.
 */
export function base64Fragments(bytes: Buffer): string[] {
  return (bytes.length > longestValue ? [0] : [0, 1, 2])
    .map((offset) =>
      Buffer.concat([Buffer.alloc(offset), bytes])
        .toString('base64')
        .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
    )
    .filter((fragment) => fragment.length >= shortestFragment)
    .flatMap((fragment) => [fragment, fragment.replaceAll('+', '-').replaceAll('/', '_')]);
}
