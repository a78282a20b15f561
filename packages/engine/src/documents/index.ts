export { type Input, isUrl, type ReadOptions, readInput, readOneInput, shownPath } from './input.ts';
export { type Document, parseDocuments } from './parse.ts';
export { decodeText } from './text.ts';
export { toYaml, toYamlStream } from './write.ts';
