import type { Path, Place, Problem } from '@skeg/core/errors';
import type { Layer } from '@skeg/core/protocol';

/** A layer of values that can say where each was written. */
export type PlacedLayer = Layer & { readonly placeOf?: (path: Path, part: 'key' | 'value') => Place };

/** Gives each problem the place of the last layer that set its value, or else came nearest to it. In file order. */
export function placeProblems(
  problems: readonly (Problem & { readonly unknownKey?: boolean })[],
  layers: readonly PlacedLayer[],
): Problem[] {
  const placed = problems.map(({ message, path: given, unknownKey }) => {
    const path = Array.isArray(given) ? given : [];
    const depths = layers.map((layer) => depthReached(layer, path));
    const index = depths.lastIndexOf(Math.max(0, ...depths));
    return { index, problem: { message, path, place: layers[index]?.placeOf?.(path, unknownKey ? 'key' : 'value') } };
  });
  return placed
    .sort((a, b) => a.index - b.index || (a.problem.place?.line ?? 0) - (b.problem.place?.line ?? 0))
    .map(({ problem }) => problem);
}

/** How many keys of the path a layer has. A `--set` of something else has less than none. */
function depthReached(layer: Layer, path: Path): number {
  if ('path' in layer) {
    const shared = Math.min(layer.path.length, path.length);
    const leads = shared > 0 && layer.path.slice(0, shared).every((key, index) => `${key}` === `${path[index]}`);
    return leads ? path.length : -1;
  }
  let value = layer.data;
  for (const [depth, key] of path.entries()) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return depth;
    value = Reflect.get(value, key);
  }
  return path.length;
}

/** Finds a path in a text whose parser keeps no positions, by looking for each key after the one before. */
export function searchPlace(file: string, text: string, path: Path): Place {
  const code = text.replace(/^\s*(#|\/\/|import\b).*$/gm, (line) => line.replace(/./g, ' '));
  let offset = 0;
  for (const [index, key] of path.entries()) {
    if (typeof key === 'number') continue;
    const name = key.replace(/[^\w]/g, '\\$&');
    const pattern = new RegExp(`(?<![\\w-])["']?${name}["']?\\s*[:=.\\]]`, 'g');
    pattern.lastIndex = offset;
    // In a list of maps, each item is taken to have the key.
    const item = path[index - 1];
    const matches = [...code.matchAll(pattern)];
    offset = (matches[typeof item === 'number' ? item : 0] ?? matches.at(-1))?.index ?? offset;
  }
  const lines = text.slice(0, offset).split('\n');
  return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
