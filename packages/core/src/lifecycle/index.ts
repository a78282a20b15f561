export {
  type GeneratedBytes,
  type GeneratedKeyPair,
  type GeneratedPassword,
  type GeneratedValue,
  generateKeys,
} from './generated.ts';
export { type LifecycleOptions, lifecycle, type RunKind, versioned } from './lifecycle.ts';
export { asTest, inStage, type Stage } from './stage.ts';
