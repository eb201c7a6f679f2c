import { readConfigFiles } from "./config-file.ts";
import { type Environment, userConfigFile } from "./folders.ts";

export const OCHRE_FILE = ".ochre.json";

/** Ochre's own config files that apply in `cwd`, nearest first. `example` is shown for one that holds no object. */
export const readOchreConfig = (cwd: string, env: Environment, example: string) =>
  readConfigFiles(cwd, { names: [OCHRE_FILE], userFile: () => userConfigFile(env, "ochre"), example });
