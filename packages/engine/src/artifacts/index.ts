export { type PulledDirectory, type PullRequest, pullDirectory } from './pull.ts';
export { type PushedDirectory, type PushRequest, pushDirectory } from './push.ts';
