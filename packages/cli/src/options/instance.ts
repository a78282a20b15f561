/** NAME, for a command that works on an installed instance. */
export const instanceArgument = {
  name: { description: 'Name of the instance', completion: 'instance' },
} as const;
