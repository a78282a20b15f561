/** A name for a definition that is not yet in `taken`, to which it is added. */
export function identifierFor(definition: string, taken: Set<string>): string {
  // Zod numbers the definitions that it makes for recursion, and OpenAPI's names start with their package.
  const words = definition.replace(/^__schema\d+$|^.*\./, '').match(/[A-Za-z0-9]+/g) ?? ['Part'];
  const wanted = words
    .map((word) => word.replace(/^./, (first) => first.toUpperCase()))
    .join('')
    .replace(/^\d/, 'Part$&');
  let identifier = wanted;
  for (let count = 2; taken.has(identifier); count++) identifier = `${wanted}${count}`;
  taken.add(identifier);
  return identifier;
}
