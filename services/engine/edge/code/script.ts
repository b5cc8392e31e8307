import { readFileSync } from 'node:fs';
import type { Debugger } from 'node:inspector';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { getLineInfo } from 'acorn';
import type { ScriptOrigin, SourceMapData } from './shipment.ts';

const LINE_BREAK = /\r\n?|[\n\u2028\u2029]/g;

/** A loaded script as V8 sees it, which may be a compiler's output, and the way back to what the user wrote. */
export class Script {
  readonly origin: ScriptOrigin;
  readonly #source: string;
  readonly #start: { line: number; column: number };
  readonly #lineOffsets: number[];
  readonly #map: SourceMap | undefined;

  constructor(parsed: Debugger.ScriptParsedEventDataType, source: string) {
    const url = asUrl(parsed.url);
    const sourceMap = parsed.sourceMapURL ? readSourceMap(parsed.sourceMapURL, url) : vitestSourceMap(url);
    this.origin = { url, sourceMap };
    this.#source = source;
    this.#start = { line: parsed.startLine, column: parsed.startColumn };
    this.#lineOffsets = [0, ...Array.from(source.matchAll(LINE_BREAK), (end) => end.index + end[0].length)];
    this.#map = sourceMap && new SourceMap(sourceMap as SourceMapPayload);
  }

  /** V8 locates a function somewhere inside its text: at its parameters, or at a class's constructor. */
  offsetOf(text: string, { lineNumber, columnNumber = 0 }: Debugger.Location): number {
    const line = lineNumber - this.#start.line;
    const inside = (this.#lineOffsets[line] ?? 0) + columnNumber - (line === 0 ? this.#start.column : 0);
    return Math.max(0, this.#source.lastIndexOf(text, inside));
  }

  /** Both count from 0. */
  positionAt(offset: number): { line: number; column: number } {
    const { line, column } = getLineInfo(this.#source, offset);
    return { line: line - 1, column };
  }

  /** The user's own `file:line`, and their name for an identifier there that a compiler renamed. */
  original(offset: number): { place: string; name?: string } {
    const { line, column } = this.positionAt(offset);
    const entry = this.#map?.findEntry(line, column);
    if (!entry || !('originalSource' in entry)) return { place: formatPlace(this.origin.url, line) };
    const isExact = entry.generatedLine === line && entry.generatedColumn === column;
    return {
      place: formatPlace(entry.originalSource, entry.originalLine),
      name: isExact ? Reflect.get(entry, 'name') : undefined,
    };
  }
}

function asUrl(pathOrUrl: string): string {
  return isAbsolute(pathOrUrl) ? pathToFileURL(pathOrUrl).href : pathOrUrl;
}

function formatPlace(url: string, line: number): string {
  return `${url.startsWith('file:') ? fileURLToPath(url) : url || '<anonymous>'}:${line + 1}`;
}

/** A map that is missing or broken costs only the precision of error messages. */
function readSourceMap(mapUrl: string, scriptUrl: string): SourceMapData | undefined {
  try {
    const url = new URL(mapUrl, scriptUrl);
    const isInline = url.protocol === 'data:';
    const json = isInline ? Buffer.from(mapUrl.slice(mapUrl.indexOf(',') + 1), 'base64') : readFileSync(url);
    return withAbsoluteSources(JSON.parse(`${json}`), isInline ? scriptUrl : url.href);
  } catch {
    return undefined;
  }
}

type VitestWorker = Readonly<{
  evaluatedModules?: { getModuleSourceMapById?(id: string): { map: SourceMapPayload } | null };
}>;

/** Vitest, where users run many of their jobs, keeps a file's map out of the script that it evaluates. */
function vitestSourceMap(scriptUrl: string): SourceMapData | undefined {
  const worker: VitestWorker | undefined = Reflect.get(globalThis, '__vitest_worker__');
  if (!scriptUrl.startsWith('file:')) return undefined;
  const found = worker?.evaluatedModules?.getModuleSourceMapById?.(fileURLToPath(scriptUrl));
  return found ? withAbsoluteSources(found.map, scriptUrl) : undefined;
}

function withAbsoluteSources(map: SourceMapPayload, mapUrl: string): SourceMapData {
  const { version, sourceRoot = '', sources, names = [], mappings } = map;
  const resolve = (source: string | null): string => new URL(asUrl(sourceRoot + (source ?? '')), mapUrl).href;
  return { version, sources: sources.map(resolve), names, mappings };
}
