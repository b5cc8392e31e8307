import { type Settings, setting } from '../../shared/config/configuration.ts';
import type { Parser } from '../../shared/config/values.ts';
import { parseAddress } from '../../shared/host/address.ts';
import { anonymousUser } from '../../shared/http/settings.ts';

/** As in Java, the whole text has to match. */
export type Domain = Readonly<{ pattern: string; whole: RegExp }>;

export const domain: Parser<Domain> = (pattern) => ({ pattern, whole: new RegExp(`^(?:${pattern})$`) });

export const webHdfsSettings = {
  dataNodePort: setting('dfs.datanode.http.address', (address) => parseAddress(address).port, '0.0.0.0:0'),
  anonymousUser,
  userNames: setting('dfs.webhdfs.user.provider.user.pattern', domain, '^[A-Za-z_][A-Za-z0-9._-]*[$]?$'),
} as const;

export type WebHdfsSettings = Settings<typeof webHdfsSettings>;
