export { startNode } from './simulated-node.ts';
