// A subpath of its own, so that a caller can look for a stored book without loading its reader.
export { bookPaths } from "../place.ts";
