/** `--repo`, for a command whose source may be a chart. */
export const repositoryOption = {
  repo: { value: 'URL', description: 'Chart repository that holds the source: a URL, or a name from "helm repo add"' },
} as const;

/** The flags that leave parts of a chart out. */
export const chartPartOptions = {
  'skip-crds': { description: "Leave out a chart's crds directory" },
  'skip-tests': { description: "Leave out a chart's test hooks" },
} as const;
