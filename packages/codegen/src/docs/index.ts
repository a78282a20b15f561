export { withValuesTable } from './readme.ts';
export { updateReadme } from './update.ts';
