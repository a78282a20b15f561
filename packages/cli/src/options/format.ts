/** `-o` for a command that prints a table or text by default. */
export const formatOption = {
  output: { short: 'o', value: 'FORMAT', choices: ['text', 'json'], default: 'text', description: 'Output format' },
} as const;
