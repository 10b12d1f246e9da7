import { relative, sep } from 'node:path';

export interface SourceMap {
  version: 3;
  sources: string[];
  sourcesContent: (string | null)[];
  names: string[];
  mappings: string;
}

/** The map as it reads in a folder, with no trace of where the project is. */
export const relativeTo = (folder: string, map: SourceMap): SourceMap => ({
  ...map,
  sources: map.sources.map((source) => relative(folder, source).replaceAll(sep, '/')),
});
