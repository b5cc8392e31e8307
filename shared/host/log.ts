import type { Logger } from './host.ts';

const ignore = (): void => {};

export const silentLog: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
