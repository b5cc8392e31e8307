import { Client } from 'undici';
import { requireRunning } from '../../../shared/config/edge/client-config.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { ClusterStatus } from '../../cluster/edge/status.ts';

const TIMEOUT_MS = 60_000;

/** The admin API of the cluster in one folder. */
export class AdminClient {
  /** Resolves only if what answers at the folder's address is that folder's cluster. */
  static async connect(dir: string): Promise<{ admin: AdminClient; status: ClusterStatus }> {
    const { pid, admin: url } = requireRunning(dir);
    const admin = new AdminClient(url);
    const status = await admin.request<ClusterStatus>('GET', '/cluster');
    if (status.pid !== pid)
      throw new Error(`No cluster is running in ${dir}: its ports are another cluster's`);
    return { admin, status };
  }

  private constructor(private readonly url: string) {}

  async request<T>(method: 'GET' | 'POST' | 'DELETE', path: string, content: object = {}): Promise<T> {
    const client = new Client(this.url, { headersTimeout: TIMEOUT_MS });
    const payload = method === 'POST' && {
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(content),
    };
    try {
      const { statusCode, body } = await client
        .request({ method, path: `/api/v1${path}`, ...payload })
        .catch((error) => {
          throw new Error(`The cluster at ${this.url} does not answer: ${asError(error).message}`);
        });
      const answer = await body.json();
      if (statusCode >= 400) throw new Error((answer as { message: string }).message);
      return answer as T;
    } finally {
      await client.destroy();
    }
  }
}
