packages:
  - packages/*
  - examples/*
  - tools

# Test support imports the packages whose tests import it.
ignoreWorkspaceCycles: true
# Neither needs its install script: esbuild's binary arrives as a package.
ignoredBuiltDependencies:
  - esbuild
  - core-js-pure
