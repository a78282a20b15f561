export { assetPath, ownPackageDirectory, packageDirectory, sharedPackages } from './installation.ts';
