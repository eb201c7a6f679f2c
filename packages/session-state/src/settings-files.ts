import { listRepositoryFiles } from "./config-file.ts";
import { REPOSITORY_FILES } from "./default-mode.ts";
import { type Environment, userConfigFile } from "./folders.ts";
import { OCHRE_FILE } from "./ochre-config.ts";

/** Every file, present or not, that may set the default mode or another setting for a session in `cwd`. */
export const listSettingsFiles = (cwd: string, env: Environment) => [
  ...listRepositoryFiles(cwd, [...REPOSITORY_FILES, OCHRE_FILE]),
  userConfigFile(env, "caveman"),
  userConfigFile(env, "ochre"),
];
