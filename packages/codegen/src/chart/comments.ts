/** What a chart's comments say of its values. */
export interface Comments {
  /** By the path's keys joined with dots, from `## @param PATH TEXT` and `# PATH -- TEXT`, wherever they stand. */
  readonly byPath: ReadonlyMap<string, string>;
  /** The comment for the key at a line and column, both counted from 0. */
  above(line: number, column: number): string | undefined;
}

/** Reads plain comments, and the two conventions that chart authors use to generate their READMEs. */
export function commentsIn(text: string): Comments {
  const lines = text.split(/\r?\n/);
  const byPath = new Map<string, string>();
  for (const line of lines) {
    const [, path, words] =
      /^\s*#+ @param (\S+)\s+(?:\[[^\]]*\]\s*)?(.+)/.exec(line) ?? /^\s*# (\w\S*) -- (.+)/.exec(line) ?? [];
    if (path && words) byPath.set(path, words.trim());
  }
  return {
    byPath,
    above(line, column) {
      const block: string[] = [];
      for (let index = line - 1; index >= 0; index--) {
        const [, margin, words] = /^(\s*)#+ ?(.*)/.exec(lines[index] ?? '') ?? [];
        // A comment that is indented further is an example for the key before.
        if (margin === undefined || margin.length > column) break;
        block.unshift((words ?? '').trimEnd());
      }
      return prose(block);
    },
  };
}

/** The sentences of a comment, without the YAML that is commented out in it or the tags for generators. */
export function prose(block: readonly string[]): string | undefined {
  const marked = block.findLastIndex((line) => line.startsWith('-- '));
  const kept: string[] = [];
  let inSchema = false;
  for (const line of block.slice(Math.max(marked, 0))) {
    if (line === '@schema') inSchema = !inSchema;
    const isYaml =
      /^\s*(- )?[a-z][\w./-]*:( +(\S+|["'[{].*))?$|^\s{2,}|^- \S+$/.test(line) && !/^(ref|see):/i.test(line);
    const isTag = /^[@+]\w|^yaml-language-server:|^\w\S* -- |^[-=#*]*$|^(e\.g\.?|example):?$/i.test(line);
    if (!inSchema && !isYaml && !isTag) kept.push(line.replace(/^-- (\([\w/]+\) )?/, '').trim());
  }
  return kept.join(' ') || undefined;
}
