#!/usr/bin/env node
import nodeModule from 'node:module';

// Node 22 and later can keep compiled code between runs.
nodeModule.enableCompileCache?.();
await import('../dist/main.js');
