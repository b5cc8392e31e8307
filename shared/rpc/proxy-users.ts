import { type Configuration, setting } from '../config/configuration.ts';
import { type GroupMapping, groupMapping } from '../config/groups.ts';
import { list } from '../config/values.ts';
import { exceptionClass } from '../protocol/exceptions.ts';

export const AuthorizationException = exceptionClass(
  'org.apache.hadoop.security.authorize.AuthorizationException',
);

const PREFIX = 'hadoop.proxyuser.';
const ANY = '*';

type HostTest = (ip: string) => boolean;
type Grant = Readonly<{ users: readonly string[]; groups: readonly string[]; hosts: readonly HostTest[] }>;

/** Who may act on behalf of whom, and from where. */
export class ProxyUsers {
  readonly #grants = new Map<string, Grant>();
  readonly #groups: GroupMapping;

  constructor(config: Configuration) {
    this.#groups = config.get(groupMapping);
    for (const key of config.keysUnder(PREFIX)) {
      const realUser = key.slice(PREFIX.length, key.lastIndexOf('.'));
      const grant = config.read({
        users: setting(`${PREFIX}${realUser}.users`, list, ''),
        groups: setting(`${PREFIX}${realUser}.groups`, list, ''),
        hosts: setting(`${PREFIX}${realUser}.hosts`, (value) => list(value).map(hostTest), ''),
      });
      this.#grants.set(realUser, grant);
    }
  }

  authorize(realUser: string, user: string, ip: string): void {
    const grant = this.#grants.get(realUser);
    if (!grant || !this.#covers(grant, user)) throw mayNotImpersonate(realUser, user);
    if (!grant.hosts.some((admits) => admits(ip))) {
      throw AuthorizationException(`Unauthorized connection for super-user: ${realUser} from IP /${ip}`);
    }
  }

  #covers({ users, groups }: Grant, user: string): boolean {
    if (users.includes(ANY) || groups.includes(ANY) || users.includes(user)) return true;
    return groups.some((group) => this.#groups.get(user)?.includes(group));
  }
}

export function mayNotImpersonate(realUser: string, user: string): Error {
  return AuthorizationException(`User: ${realUser} is not allowed to impersonate ${user}`);
}

function hostTest(host: string): HostTest {
  if (host === ANY) return () => true;
  if (host === 'localhost') return (ip) => ip === '127.0.0.1' || ip === '::1';
  if (!host.includes('/')) return (ip) => ip === host;

  const [, network, prefixBits] = /^((?:\d{1,3}\.){3}\d{1,3})\/([12]?\d|3[0-2])$/.exec(host) ?? [];
  if (!network) throw new Error('expected a range such as 10.0.0.0/8');
  const subnetOf = (ip: string): number => {
    const address = ip.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0);
    return Math.floor(address / 2 ** (32 - Number(prefixBits)));
  };
  return (ip) => subnetOf(ip) === subnetOf(network);
}
