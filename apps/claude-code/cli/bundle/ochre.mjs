#!/usr/bin/env node
import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as s}from"./chunk-75S6VMZ5.mjs";import{g as r}from"./chunk-V3JNKPKP.mjs";r();s(process.argv.slice(2));
