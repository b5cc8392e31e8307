// What a DataNode serves, once the NameNode has sent the client there.
import { isValidPath } from '../../../shared/hdfs/path.ts';
import type { CreateOptions, FileWriter } from '../../../shared/hdfs/types.ts';
import { exceptionClass } from '../../../shared/protocol/exceptions.ts';
import { InvalidPathException } from '../../../shared/protocol/hdfs/exceptions.ts';
import { encodePath, type Operations, Reply } from '../operation.ts';
import {
  boolean,
  byteCount,
  commaSeparated,
  constantOf,
  long,
  type Parameters,
  permission,
  replication,
} from '../parameters.ts';

const EOFException = exceptionClass('java.io.EOFException');

const FILE_MODE = 0o644;
/** Hadoop prints the whole buffer that a checksum was written into. */
const CHECKSUM_BUFFER_BYTES = 32;

const createFlags = commaSeparated(
  constantOf('org.apache.hadoop.fs.CreateFlag', [
    'CREATE',
    'OVERWRITE',
    'APPEND',
    'SYNC_BLOCK',
    'LAZY_PERSIST',
    'NEW_BLOCK',
    'NO_LOCAL_WRITE',
    'SHOULD_REPLICATE',
    'IGNORE_CLIENT_LOCALITY',
    'NO_LOCAL_RACK',
  ]),
);

/** Whatever a file holds, a browser saves it and never shows it. */
const DOWNLOAD_HEADERS = {
  'content-type': 'application/octet-stream',
  'content-disposition': 'attachment',
  'content-security-policy': "sandbox; default-src 'none'",
};

export const contentOperations: Operations = {
  async 'PUT CREATE'({ fs, path, parameters, body }) {
    await upload(body, await fs.create(validPath(path), createOptions(parameters)));
    return new Reply(201, { location: fs.url + encodePath(path) });
  },

  'POST APPEND': async ({ fs, path, body }) => upload(body, await fs.append(validPath(path))),

  async 'GET OPEN'({ fs, path, parameters }) {
    const { offset, length } = rangeOf(parameters);
    const reader = await fs.open(validPath(path));
    if (offset > reader.length) throw EOFException('Cannot seek after EOF');
    const end = Math.min(offset + length, reader.length);
    return new Reply(
      200,
      { ...DOWNLOAD_HEADERS, 'content-length': end - offset },
      reader.chunks(offset, end),
    );
  },

  async 'GET GETFILECHECKSUM'({ fs, path }) {
    const { algorithm, bytes } = await fs.checksum(validPath(path), { mode: 'MD5MD5CRC' });
    const hex = bytes.toString('hex').padEnd(2 * CHECKSUM_BUFFER_BYTES, '0');
    return { FileChecksum: { algorithm, bytes: hex, length: bytes.length } };
  },
};

export function validPath(path: string): string {
  if (isValidPath(path)) return path;
  throw InvalidPathException(`Invalid path name ${path}`);
}

export function rangeOf(parameters: Parameters): Readonly<{ offset: number; length: number }> {
  return {
    offset: parameters.optional('offset', byteCount) ?? 0,
    length: parameters.optional('length', byteCount) ?? Number.POSITIVE_INFINITY,
  };
}

export function createOptions(parameters: Parameters): CreateOptions {
  const flags = parameters.optional('createflag', createFlags) ?? [];
  const masked = parameters.optional('permission', permission) ?? FILE_MODE;
  const unmasked = parameters.optional('unmaskedpermission', permission) ?? masked;
  return {
    overwrite: parameters.optional('overwrite', boolean) || flags.includes('OVERWRITE'),
    createParent: parameters.optional('createparent', boolean),
    replication: parameters.optional('replication', replication),
    blockSizeBytes: parameters.optional('blocksize', long({ least: 1 })),
    lazyPersist: flags.includes('LAZY_PERSIST'),
    // The umask is the client's, not the cluster's.
    mode: unmasked | masked,
    umask: unmasked & ~masked,
  };
}

/** An upload that breaks off is closed with what has arrived, as in Hadoop, so that it leaves no lease behind. */
async function upload(body: AsyncIterable<Buffer>, writer: FileWriter): Promise<void> {
  try {
    for await (const piece of body) await writer.write(piece);
  } finally {
    await writer.close();
  }
}
