#!/usr/bin/env node
import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as r}from"./chunk-75S6VMZ5.mjs";import{g as e}from"./chunk-V3JNKPKP.mjs";e();r(["sleep",...process.argv.slice(2)]);
