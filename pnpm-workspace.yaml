packages:
  - packages/*
  - examples/*
  - tools

# Test support imports the packages whose tests import it.
ignoreWorkspaceCycles: true
# esbuild's binary arrives as a package; its install script is not needed.
ignoredBuiltDependencies:
  - esbuild
