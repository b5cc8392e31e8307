// A reducer's request for map outputs, and its answer.
import type { Disk } from '../../../shared/host/host.ts';
import { hmacSha1, secretsMatch } from '../../../shared/util/digest.ts';
import { asError } from '../../../shared/util/errors.ts';
import { findSegment, readSegments, type Segment } from './map-output.ts';

export type Job = Readonly<{
  /** Known to the job's tasks and to their nodes. */
  secret: Buffer;
  /** The application's folder on this node. */
  folder: string;
}>;

export type Fetch = Readonly<{
  /** The port that was dialled, which the signature covers. */
  port: number;
  /** The path and query, exactly as sent. */
  url: string;
  /** By their names in lower case. */
  headers: Readonly<Record<string, unknown>>;
}>;

export type Answer = Readonly<{
  status: number;
  headers: Readonly<Record<string, string | number>>;
  /** Text is the reason for a refusal. */
  body: string | AsyncIterable<Buffer>;
}>;

const PROTOCOL = { name: 'mapreduce', version: '1.0.0' } as const;
/** An attempt's id becomes a folder's name, so nothing else may pass. */
const MAP_ATTEMPT = /^attempt_\d+_\d+_m_\d+_\d+$/;

export async function answerFetch(disk: Disk, jobs: ReadonlyMap<string, Job>, fetch: Fetch): Promise<Answer> {
  const { name, version, urlhash: signature } = fetch.headers;
  if (name !== PROTOCOL.name || version !== PROTOCOL.version) {
    return refusal(400, 'Incompatible shuffle request version');
  }
  const query = new URL(fetch.url, 'http://localhost').searchParams;
  const [jobId, reduce] = [query.get('job'), query.get('reduce')];
  const maps = query.getAll('map').flatMap((list) => list.split(','));
  if (jobId === null || reduce === null || maps.length === 0) {
    return refusal(400, 'Required param job, map and reduce');
  }
  if (!/^\d{1,9}$/.test(reduce)) return refusal(400, 'Bad reduce parameter');
  if (!maps.every((map) => MAP_ATTEMPT.test(map))) return refusal(400, 'Bad map parameter');

  const job = jobs.get(jobId);
  if (!job) return refusal(401, 'Could not find jobid');
  if (typeof signature !== 'string') return refusal(401, 'fetcher cannot be authenticated');
  if (!secretsMatch(Buffer.from(signature, 'base64'), hmacSha1(job.secret, `${fetch.port}${fetch.url}`))) {
    return refusal(401, 'Verification of the hashReply failed');
  }

  // All are looked up first: once the answer has begun, a missing one can no longer be reported.
  const segments: Segment[] = [];
  try {
    for (const map of maps) segments.push(await findSegment(disk, job.folder, map, Number(reduce)));
  } catch (error) {
    return refusal(500, asError(error).message);
  }
  const headers = {
    ...PROTOCOL,
    replyhash: hmacSha1(job.secret, signature).toString('base64'),
    'content-length': segments.reduce((sum, { header, sizeBytes }) => sum + header.length + sizeBytes, 0),
  };
  return { status: 200, headers, body: readSegments(disk, segments) };
}

function refusal(status: number, reason: string): Answer {
  return { status, headers: PROTOCOL, body: reason };
}
