import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import type { Network } from '../../host/host.ts';

/** Why a request must be refused, if it must. Loopback alone keeps out neither other users nor web pages. */
export function refusalOf(
  headers: IncomingHttpHeaders,
  network: Network,
  userIsAdmitted: boolean,
): string | undefined {
  if (!userIsAdmitted) return 'This cluster accepts only the OS user who started it.';

  // A page can point its own domain at 127.0.0.1, but the browser still sends that domain's name.
  const name = headers.host?.replace(/:\d+$/, '').toLowerCase() ?? '';
  if (name !== 'localhost' && name !== network.hostname && !isIP(name)) {
    return 'The Host header does not name this machine.';
  }

  // Browsers send Origin with scripted and changing requests, and Sec-Fetch-Site with images and links too.
  const foreignOrigin = headers.origin !== undefined && headers.origin !== `http://${headers.host}`;
  const site = headers['sec-fetch-site'] ?? 'none';
  if (foreignOrigin || (site !== 'none' && site !== 'same-origin'))
    return 'Requests from other sites are refused.';
  return undefined;
}
