/** How a registry asks a client to prove who it is. */
export type Challenge =
  | { readonly scheme: 'basic' }
  | { readonly scheme: 'bearer'; readonly realm: string; readonly service?: string; readonly scopes: string[] };

/** Reads a `WWW-Authenticate` header. Of several challenges, a token is preferred to a password. */
export function parseChallenge(header: string): Challenge | undefined {
  const schemes = new Map<string, Map<string, string>>();
  let current = new Map<string, string>();
  for (const [, name = '', quoted, bare] of header.matchAll(/([\w-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g)) {
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (value === undefined) {
      current = new Map();
      schemes.set(name.toLowerCase(), current);
    } else {
      current.set(name.toLowerCase(), value);
    }
  }
  const bearer = schemes.get('bearer');
  const realm = bearer?.get('realm');
  if (bearer && realm && URL.canParse(realm)) {
    return { scheme: 'bearer', realm, service: bearer.get('service'), scopes: bearer.get('scope')?.split(' ') ?? [] };
  }
  return schemes.has('basic') ? { scheme: 'basic' } : undefined;
}
