import compareBuild from 'semver/functions/compare-build.js';
import parse from 'semver/functions/parse.js';
import { OciError } from '../error.ts';
import { isTag } from './reference.ts';

/** Whether text is a version exactly as semver.org defines it, and short enough for a tag. */
export function isVersion(text: string): boolean {
  return /^\d/.test(text) && isTag(versionToTag(text)) && parse(text) !== null;
}

/** Checks a version that is about to be published. */
export function parseVersion(text: string): string {
  if (isVersion(text)) return text;
  throw new OciError('invalid-version', `"${text}" is not a semantic version.`, {
    hint: 'Write three numbers with no "v", as in 1.2.0, 2.0.0-rc.1 or 1.2.0+build.5.',
  });
}

/** A tag cannot hold `+`, and a version cannot hold `_`, so the one stands for the other. */
export function versionToTag(version: string): string {
  return version.replace('+', '_');
}

/** The version that a tag stands for, if it stands for one. */
export function tagToVersion(tag: string): string | undefined {
  const version = tag.replace('_', '+');
  return isVersion(version) ? version : undefined;
}

/** The versions among these tags, highest first. */
export function versionsIn(tags: readonly string[]): string[] {
  return tags.flatMap((tag) => tagToVersion(tag) ?? []).sort((a, b) => compareBuild(b, a));
}

/** The highest version that is not a prerelease. */
export function highestStable(versions: readonly string[]): string | undefined {
  return versionsIn(versions).find((version) => parse(version)?.prerelease.length === 0);
}
